//! Swarm configuration: each program switches features on and off, so that no feature crowds out the others.

use crate::Profile;
use crate::dice::Dice;

macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident: $broad:literal, $hakorune:literal, $native:literal;)*) => {
        /// The features that one program may use.
        #[derive(Debug, Clone, Copy, Default)]
        pub(crate) struct Swarm {
            /// Whether the program is for a back end: as short as it can be, with operations on values of mixed types, and
            /// without what the front end often gets wrong.
            pub is_terse: bool,
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Swarm {
            pub fn roll(dice: &mut Dice, profile: Profile) -> Self {
                Self { is_terse: profile == Profile::Native, $($name: dice.chance(profile.choose([$broad, $hakorune, $native])),)* }
            }
        }
    };
}

macro_rules! wider_switches {
    ($($(#[$doc:meta])* $name:ident: $usual:literal, $native:literal;)*) => {
        /// The features beyond the core subset that one program may use. By default it has none.
        #[derive(Debug, Clone, Copy, Default)]
        pub(crate) struct Wider {
            /// Whether the program may leave the core subset at all.
            pub on: bool,
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Wider {
            pub fn roll(dice: &mut Dice, profile: Profile) -> Self {
                let mut on = Self { on: true, $($name: dice.chance(profile.choose([$usual, $usual, $native])),)* };
                on.boxes |= on.new_in_loops;
                // What is refused inside a loop needs room outside one.
                on.loops = on.new_in_loops || (on.loops && !((on.matches || on.cleanups) && dice.chance(40)));
                // For a VM, there is always something beyond the core subset.
                on.boxes |= profile != Profile::Native && !(on.arrays || on.maps || on.matches || on.block_values || on.cleanups);
                on
            }
        }
    };
}

// The percentage of programs with each feature: for the built-in targets, for a Hakorune binary, and for its back end.
switches! {
    /// `if` statements.
    ifs: 85, 88, 85;
    /// `else` and `else if`.
    elses: 60, 60, 55;
    /// `break`, and loops that end by it.
    breaks: 50, 50, 8;
    /// `continue`.
    continues: 40, 40, 2;
    /// Early `return`.
    returns: 20, 20, 15;
    /// Loops inside loops.
    nesting: 35, 25, 2;
    /// `&&` and `||` in conditions.
    logic: 35, 30, 15;
    /// `!`.
    nots: 25, 20, 12;
    /// `&&`, `||` and `?:` as values, which may guard a division.
    choices: 20, 14, 20;
    /// Locals in loop bodies and arms.
    locals: 45, 40, 40;
    /// Locals that hide an outer variable.
    shadows: 25, 12, 0;
    /// Plain copies and swaps.
    copies: 35, 25, 25;
    /// `print` before the end.
    prints: 35, 35, 25;
    /// String variables and methods.
    strings: 25, 22, 75;
    /// Boolean variables.
    bools: 20, 15, 40;
    /// Arrays.
    arrays: 12, 12, 20;
    /// `null`, and variables that change their type.
    nulls: 8, 5, 20;
    /// Calls, most of them with a visible effect.
    calls: 18, 14, 5;
    /// `(x = e)`.
    grouped: 10, 4, 0;
    /// `+=` and its kin.
    compound: 25, 15, 10;
    /// Bare blocks.
    blocks: 15, 4, 0;
    /// `while`, `guard`, `loop` without parentheses, and `and`, `or` and `not`.
    spellings: 15, 10, 0;
    /// Unary minus.
    negation: 15, 15, 1;
    /// Bit operators.
    bits: 10, 2, 1;
    /// Integers and strings as conditions.
    truthiness: 10, 3, 15;
    /// Loop headers and steps beyond `i < n` and `i = i + 1`.
    odd_loops: 45, 30, 3;
    /// Shapes that Hakorune mostly refuses: `n > i`, `!(i >= n)`, any condition beside the bound, locals in arms.
    unusual: 100, 22, 0;
    /// Bodies that always exit, and code after an exit.
    dead_ends: 15, 6, 0;
    /// Enough code before the first loop that its PHI ids pass 100, or 1000.
    padding: 3, 0, 0;
}

// The percentage of wider programs with each feature: for a binary, and for its back end. What is wrong or refused in
// most programs that have it is kept rare.
wider_switches! {
    /// A loop at the heart of each larger method.
    loops: 60, 22;
    /// User boxes.
    boxes: 48, 18;
    /// Arrays.
    arrays: 50, 25;
    /// Maps.
    maps: 40, 16;
    /// Arrays, maps and instances inside arrays and maps.
    nested: 45, 10;
    /// A field that holds an instance of its own box, so that there are chains and cycles.
    links: 20, 4;
    /// Field initialisers.
    initialisers: 18, 10;
    /// A static method that works on its parameters.
    functions: 35, 40;
    /// Second names for a reference.
    aliases: 45, 15;
    /// Assignment to a variable that holds a reference.
    rebinding: 14, 5;
    /// `new` of a user box in a loop.
    new_in_loops: 8, 0;
    /// Methods that are named like builtins.
    builtin_names: 9, 0;
    /// `a[i]` in place of `get` and `set`.
    indexing: 20, 10;
    /// `getField` and `setField`, and the entries of a map as fields.
    dynamic_fields: 10, 1;
    /// `+=` and its kin on fields and elements.
    updates: 25, 10;
    /// The less common methods of strings and arrays.
    library: 22, 12;
    /// Maps that are printed by `values()`, whose order is random in older versions of Hakorune.
    map_values: 8, 2;
    /// Floats.
    floats: 15, 2;
    /// Type annotations.
    annotations: 15, 15;
    /// Integer suffixes.
    suffixes: 6, 3;
    /// `new IntegerBox(a)` and `new StringBox(a)`.
    value_boxes: 5, 3;
    /// `match`.
    matches: 22, 6;
    /// Guards in a `match`.
    guards: 30, 0;
    /// Blocks as the arms of a `match` that gives a value.
    block_arms: 50, 0;
    /// Blocks as expressions.
    block_values: 18, 0;
    /// Assignment to outer variables from such blocks and arms.
    outer_writes: 35, 0;
    /// `try` with `cleanup`, postfix `cleanup`, and `fini`.
    cleanups: 16, 2;
    /// `check` blocks.
    checks: 7, 2;
    /// Floats and null in collections, the identity of what is read from one, and boxes that follow their first use.
    hazards: 5, 8;
    /// Shapes that Hakorune mostly refuses: `match`, clean-ups, `check` and brackets in loops.
    daring: 4, 0;
    /// `flow` in place of `static box`.
    flows: 3, 0;
    /// Top-level statements in place of `main`. Such a program needs a process of its own.
    script: 4, 0;
}

impl Swarm {
    /// The same without the features that bring in constructs of their own, and so bugs of their own.
    pub fn plain(self) -> Self {
        Self {
            shadows: false,
            choices: false,
            calls: false,
            grouped: false,
            blocks: false,
            dead_ends: false,
            unusual: false,
            ..self
        }
    }
}

impl Wider {
    /// The same without what is wrong or refused in most programs that have it.
    pub fn plain(self) -> Self {
        Self { hazards: false, daring: false, rebinding: false, builtin_names: false, ..self }
    }
}
