//! The ways in which a Hakorune binary can be asked to compile and run.

use crate::Configuration;

/// A mode of the binary.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    /// No switches.
    #[default]
    Default,
    /// Without the optimiser.
    NoOptimize,
    /// HAKO_JOINIR_STRICT=1.
    Strict,
    /// Strict, and HAKO_JOINIR_PLANNER_REQUIRED=1.
    PlannerRequired,
    /// NYASH_VM_FAST=1.
    FastVm,
    /// Written as MIR JSON, then loaded and run.
    #[strum(to_string = "round-trip", serialize = "json-round-trip")]
    RoundTrip,
}

impl Mode {
    /// Every mode.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The mode of a configuration, unless it names one that this release does not have.
    pub fn of(configuration: &Configuration) -> Option<Self> {
        configuration.mode.as_ref().map_or(Some(Self::Default), |name| name.parse().ok())
    }

    pub(super) fn env(self) -> &'static [(&'static str, &'static str)] {
        // Without the first, the older version moves a strict run to a VM that is written in .hako.
        const STRICT: [(&str, &str); 3] = [
            ("NYASH_VM_HAKO_PREFER_STRICT_DEV", "0"),
            ("HAKO_JOINIR_STRICT", "1"),
            ("HAKO_JOINIR_PLANNER_REQUIRED", "1"),
        ];
        match self {
            Self::Default | Self::NoOptimize | Self::RoundTrip => &[],
            Self::Strict => &STRICT[..2],
            Self::PlannerRequired => &STRICT,
            Self::FastVm => &[("NYASH_VM_FAST", "1")],
        }
    }

    /// The plainest mode that lowers as this one does.
    pub(super) fn lowering_only(self) -> Self {
        if self.changes_lowering() { self } else { Self::Default }
    }

    /// Whether loops may take other routes than by default.
    pub(super) fn changes_lowering(self) -> bool {
        matches!(self, Self::Strict | Self::PlannerRequired)
    }
}
