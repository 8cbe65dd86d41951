//! Swarm configuration: each program switches features on and off, so that no feature crowds out the others.

use crate::Profile;
use crate::dice::Dice;

macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident: $broad:literal, $hakorune:literal;)*) => {
        /// The features that one program may use.
        #[derive(Debug, Clone, Copy, Default)]
        pub(crate) struct Swarm {
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Swarm {
            pub fn roll(dice: &mut Dice, profile: Profile) -> Self {
                Self { $($name: dice.chance(if profile == Profile::Broad { $broad } else { $hakorune }),)* }
            }
        }
    };
}

macro_rules! wider_switches {
    ($($(#[$doc:meta])* $name:ident: $percent:literal;)*) => {
        /// The features beyond the core subset that one program may use. By default it has none.
        #[derive(Debug, Clone, Copy, Default)]
        pub(crate) struct Wider {
            /// Whether the program may leave the core subset at all.
            pub on: bool,
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Wider {
            pub fn roll(dice: &mut Dice) -> Self {
                let mut on = Self { on: true, $($name: dice.chance($percent),)* };
                on.boxes |= on.new_in_loops;
                // What is refused inside a loop needs room outside one.
                on.loops = on.new_in_loops || (on.loops && !((on.matches || on.cleanups) && dice.chance(40)));
                // There is always something beyond the core subset.
                on.boxes |= !(on.arrays || on.maps || on.matches || on.block_values || on.cleanups);
                on
            }
        }
    };
}

// The percentage of programs with each feature: for the built-in targets, and for a Hakorune binary.
switches! {
    /// `if` statements.
    ifs: 85, 88;
    /// `else` and `else if`.
    elses: 60, 60;
    /// `break`, and loops that end by it.
    breaks: 50, 50;
    /// `continue`.
    continues: 40, 40;
    /// Early `return`.
    returns: 20, 20;
    /// Loops inside loops.
    nesting: 35, 25;
    /// `&&` and `||` in conditions.
    logic: 35, 30;
    /// `!`.
    nots: 25, 20;
    /// `&&`, `||` and `?:` as values, which may guard a division.
    choices: 20, 14;
    /// Locals in loop bodies and arms.
    locals: 45, 40;
    /// Locals that hide an outer variable.
    shadows: 25, 12;
    /// Plain copies and swaps.
    copies: 35, 25;
    /// `print` before the end.
    prints: 35, 35;
    /// String variables and methods.
    strings: 25, 22;
    /// Boolean variables.
    bools: 20, 15;
    /// Arrays.
    arrays: 12, 12;
    /// `null`, and variables that change their type.
    nulls: 8, 5;
    /// Calls, most of them with a visible effect.
    calls: 18, 14;
    /// `(x = e)`.
    grouped: 10, 4;
    /// `+=` and its kin.
    compound: 25, 15;
    /// Bare blocks.
    blocks: 15, 4;
    /// `while`, `guard`, `loop` without parentheses, and `and`, `or` and `not`.
    spellings: 15, 10;
    /// Unary minus.
    negation: 15, 15;
    /// Bit operators.
    bits: 10, 2;
    /// Integers and strings as conditions.
    truthiness: 10, 3;
    /// Loop headers and steps beyond `i < n` and `i = i + 1`.
    odd_loops: 45, 30;
    /// Shapes that Hakorune mostly refuses: `n > i`, `!(i >= n)`, any condition beside the bound, locals in arms.
    unusual: 100, 22;
    /// Bodies that always exit, and code after an exit.
    dead_ends: 15, 6;
    /// Enough code before the first loop that its PHI ids pass 100, or 1000.
    padding: 3, 0;
}

// The percentage of wider programs with each feature. What is wrong in most programs that have it is kept rare.
wider_switches! {
    /// A loop at the heart of each larger method.
    loops: 60;
    /// User boxes.
    boxes: 48;
    /// Arrays.
    arrays: 50;
    /// Maps.
    maps: 40;
    /// Arrays, maps and instances inside arrays and maps.
    nested: 45;
    /// A field that holds an instance of its own box, so that there are chains and cycles.
    links: 20;
    /// Field initialisers.
    initialisers: 18;
    /// A static method that works on its parameters.
    functions: 35;
    /// Second names for a reference.
    aliases: 45;
    /// Assignment to a variable that holds a reference.
    rebinding: 14;
    /// `new` of a user box in a loop.
    new_in_loops: 8;
    /// Methods that are named like builtins.
    builtin_names: 9;
    /// `a[i]` in place of `get` and `set`.
    indexing: 20;
    /// `getField` and `setField`, and the entries of a map as fields.
    dynamic_fields: 10;
    /// `+=` and its kin on fields and elements.
    updates: 25;
    /// The less common methods of strings and arrays.
    library: 22;
    /// Maps that are printed by `values()`, whose order is random in older versions of Hakorune.
    map_values: 8;
    /// Floats.
    floats: 15;
    /// Type annotations.
    annotations: 15;
    /// Integer suffixes.
    suffixes: 6;
    /// `new IntegerBox(a)` and `new StringBox(a)`.
    value_boxes: 5;
    /// `match`.
    matches: 22;
    /// Guards in a `match`.
    guards: 30;
    /// Blocks as the arms of a `match` that gives a value.
    block_arms: 50;
    /// Blocks as expressions.
    block_values: 18;
    /// Assignment to outer variables from such blocks and arms.
    outer_writes: 35;
    /// `try` with `cleanup`, postfix `cleanup`, and `fini`.
    cleanups: 16;
    /// `check` blocks.
    checks: 7;
    /// Floats and null in collections, the identity of what is read from one, and boxes that follow their first use.
    hazards: 5;
    /// Shapes that Hakorune mostly refuses: `match`, clean-ups, `check` and brackets in loops.
    daring: 4;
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
