//! A model of Hakorune's JoinIR loop lowering, its two allocators and its historical faults.
