//! The list of faults: which lowering, which loops and which stage each one hits.

use super::Stage::{Host, JoinIr, Merged, Plan, Scopes};
use super::{Fault, Stage, allocation, boundary, merge, phis, planning, steps};
use crate::Allocator::{self, JoinSpace, Legacy};
use crate::Pattern::{self, Break, Continue, IfPhi, SimpleWhile, Trim};

const ANY: &[Pattern] = &[];

const fn both(name: &'static str, patterns: &'static [Pattern], stage: Stage) -> Fault {
    Fault { name, only: None, patterns, stage }
}

const fn only(allocator: Allocator, name: &'static str, patterns: &'static [Pattern], stage: Stage) -> Fault {
    Fault { name, only: Some(allocator), patterns, stage }
}

/// Every fault, in the order of the pipeline's history.
pub static FAULTS: [Fault; 40] = [
    only(Legacy, "param-local-counter-collision", &[Break, Trim, Continue], JoinIr(allocation::two_counters)),
    both("body-local-shares-carrier-id", &[Break, Trim], JoinIr(allocation::body_local_shares_id)),
    only(JoinSpace, "private-counter-in-condition-lowerer", &[Break], JoinIr(allocation::private_counter)),
    both("exit-phi-from-module-counter", ANY, Merged(allocation::exit_phi_from_module_counter)),
    only(JoinSpace, "params-allocated-as-locals", &[Break, Continue], JoinIr(allocation::params_as_locals)),
    both("constant-allocated-never-emitted", &[IfPhi], JoinIr(allocation::constant_never_emitted)),
    both("host-id-inside-condition", &[Break, Trim], JoinIr(boundary::host_id_inside_condition)),
    only(JoinSpace, "join-inputs-guessed-from-zero", &[Break], JoinIr(boundary::inputs_from_zero)),
    both("boundary-arity-fixed-at-two", &[Continue], JoinIr(boundary::two_inputs)),
    both("alias-binding-copied-twice", &[Trim], Merged(boundary::binding_copied_twice)),
    both("copy-overwrites-header-phi", &[Break], Merged(boundary::copy_overwrites_header_phi)),
    both("if-test-lowered-before-params", &[IfPhi], JoinIr(boundary::test_before_params)),
    both("loop-params-without-header-phi", &[Break], Merged(merge::exit_takes_initial_values)),
    only(Legacy, "select-phi-remapped-twice", &[IfPhi], Merged(merge::select_remapped_twice)),
    both("exit-binding-names-dropped-param", &[Continue], JoinIr(merge::exit_names_dropped_param)),
    both("exit-args-shifted-by-one", ANY, JoinIr(merge::exit_args_shifted)),
    both("header-phi-wrong-entry-edge", ANY, Merged(merge::wrong_entry_edge)),
    both("inner-step-params-unbound", ANY, Merged(merge::inner_params_unbound)),
    both("entry-edge-recorded-as-latch", ANY, Merged(merge::entry_as_latch)),
    both("loop-variable-not-exported", &[SimpleWhile], JoinIr(merge::loop_var_not_exported)),
    both("if-loop-routed-to-simple-while", &[IfPhi], JoinIr(steps::simple_while_template)),
    both("break-loop-drops-carriers", &[Break], Plan(planning::only_the_loop_var)),
    both("plain-assignment-not-a-carrier", &[Break, Continue], Plan(planning::only_self_updates)),
    both("update-chosen-by-variable-name", &[Continue], JoinIr(steps::update_by_name)),
    both("phantom-carrier", &[IfPhi], Plan(planning::every_variable_carried)),
    both("break-tests-stale-body-local", &[Trim], JoinIr(steps::stale_body_local)),
    both("step-applied-twice", &[Break], JoinIr(steps::step_twice)),
    both("continue-repeats-the-step", &[Continue], JoinIr(steps::continue_repeats_step)),
    both("step-reads-initial-value", &[SimpleWhile], JoinIr(steps::step_reads_initial_value)),
    both("nested-loop-restores-stale-carrier", &[Break], JoinIr(steps::stale_carrier_after_inner_loop)),
    both("branch-update-not-written-back", &[Break, Trim], JoinIr(steps::branch_update_lost)),
    both("continue-input-from-sibling-arm", &[Continue], Merged(phis::input_from_sibling_arm)),
    both("phantom-latch-after-returning-body", ANY, Merged(phis::phantom_latch)),
    both("exit-phi-keeps-placeholder-edge", &[Break, Trim], Merged(phis::placeholder_exit_edge)),
    both("short-circuit-temporary-escapes", ANY, Host(phis::short_circuit_temporary_escapes)),
    both("shadowing-local-overwrites-outer", ANY, Scopes(planning::flat_name_map)),
    both("body-local-outlives-loop", ANY, Merged(phis::body_local_outlives_loop)),
    both("ownership-confuses-shadowed-names", ANY, Plan(planning::carriers_by_name)),
    both("phi-order-follows-hash-order", ANY, Merged(phis::unstable_order)),
    both("loop-phi-typed-as-string", &[SimpleWhile], Merged(phis::counter_typed_as_string)),
];
