//! The two ways of handing out JoinIR value ids. Each loop starts afresh.

use hakofuzz_ir::{Region, ValueId};

/// Which lowering to use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Allocator {
    /// Counters from 0: the lowerer's goes on where the frontend's stopped.
    Legacy,
    /// [`JoinValueSpace`].
    #[default]
    JoinSpace,
}

/// Why [`JoinValueSpace`] gave no id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SpaceError {
    /// One loop needs more ids than the region has.
    #[error("the {0:?} region of JoinValueSpace is full")]
    Full(Region),
    /// An id was claimed twice.
    #[error("id {0} is already taken")]
    Collision(u32),
    /// An id above 99 was marked as a reserved PHI.
    #[error("id {0} lies outside the reserved region")]
    NotReserved(u32),
}

/// Hands out parameters from 100 to 999 and locals from 1000, so that the two can never meet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JoinValueSpace {
    next_param: u32,
    next_local: u32,
    reserved: u128,
}

impl Default for JoinValueSpace {
    fn default() -> Self {
        Self { next_param: 100, next_local: 1000, reserved: 0 }
    }
}

impl JoinValueSpace {
    /// The last Local id.
    pub const LOCAL_MAX: u32 = 100_000;

    /// An id for a function parameter or a binding.
    #[inline]
    pub fn alloc_param(&mut self) -> Result<ValueId, SpaceError> {
        Self::take(&mut self.next_param, Region::Param)
    }

    /// An id for a temporary.
    #[inline]
    pub fn alloc_local(&mut self) -> Result<ValueId, SpaceError> {
        Self::take(&mut self.next_local, Region::Local)
    }

    /// Notes that a header PHI has this host id. It allocates nothing, and PHIs with higher ids need no marker.
    pub fn reserve_phi(&mut self, id: ValueId) -> Result<(), SpaceError> {
        if Region::of(id.0) != Region::Reserved {
            return Err(SpaceError::NotReserved(id.0));
        }
        let before = self.reserved;
        self.reserved |= 1 << id.0;
        if self.reserved == before { Err(SpaceError::Collision(id.0)) } else { Ok(()) }
    }

    #[inline]
    fn take(next: &mut u32, region: Region) -> Result<ValueId, SpaceError> {
        if Region::of(*next) != region || *next > Self::LOCAL_MAX {
            return Err(SpaceError::Full(region));
        }
        *next += 1;
        Ok(ValueId(*next - 1))
    }
}

/// The ids of one loop. The first error is kept for the end, so that the lowering need not pass it around.
pub(crate) struct Ids {
    allocator: Allocator,
    counter: u32,
    space: JoinValueSpace,
    error: Option<SpaceError>,
}

impl Ids {
    pub fn new(allocator: Allocator) -> Self {
        Self { allocator, counter: 0, space: JoinValueSpace::default(), error: None }
    }

    #[inline]
    pub fn param(&mut self) -> ValueId {
        self.next(JoinValueSpace::alloc_param)
    }

    #[inline]
    pub fn local(&mut self) -> ValueId {
        self.next(JoinValueSpace::alloc_local)
    }

    pub fn mark_phi(&mut self, id: ValueId) {
        if Region::of(id.0) == Region::Reserved {
            self.error = self.error.or(self.space.reserve_phi(id).err());
        }
    }

    pub fn check(&self) -> Result<(), SpaceError> {
        self.error.map_or(Ok(()), Err)
    }

    #[inline]
    fn next(&mut self, alloc: impl FnOnce(&mut JoinValueSpace) -> Result<ValueId, SpaceError>) -> ValueId {
        match self.allocator {
            Allocator::Legacy => {
                self.counter += 1;
                ValueId(self.counter - 1)
            }
            Allocator::JoinSpace => alloc(&mut self.space).unwrap_or_else(|error| {
                self.error.get_or_insert(error);
                ValueId::default()
            }),
        }
    }
}
