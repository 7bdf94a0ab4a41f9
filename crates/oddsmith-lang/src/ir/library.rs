//! The functions and settings in force at one point of a program, compiled as they are needed.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use oddsmith_dice::Order;
use rustc_hash::FxBuildHasher;

use super::free_variables::{FreeVariables, Uses};
use super::lower::Lowering;
use super::{Address, CallSite, Register, Routine};
use crate::Diagnostic;
use crate::builtin::Builtin;
use crate::diagnostic::nearest;
use crate::syntax::{FunctionId, Shape, Tree};

/// How many libraries are remembered, for a loop that switches between a few.
const MOST_REMEMBERED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Settings {
    pub(crate) order: Order,
    pub(crate) function_depth: u32,
    pub(crate) explode_depth: u64,
    /// Whether the program chose the explode depth, which then holds for `!` too.
    pub(crate) explode_depth_is_set: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            order: Order::HighestFirst,
            function_depth: 10,
            explode_depth: 2,
            explode_depth_is_set: false,
        }
    }
}

/// The function that each shape has been defined as.
type Definitions = Vec<Option<FunctionId>>;

#[derive(Debug)]
pub(crate) struct Library {
    /// Tells it from the program's other libraries.
    pub(crate) number: u64,
    pub(crate) tree: Arc<Tree>,
    pub(crate) settings: Settings,
    definitions: Definitions,
    uses: Arc<[Uses]>,
    free_variables: Vec<OnceLock<FreeVariables>>,
    routines: Vec<OnceLock<Box<Routine>>>,
}

impl Library {
    pub(crate) fn routine(&self, function: FunctionId) -> &Routine {
        self.routines[function.0].get_or_init(|| Box::new(Lowering::function(self, function)))
    }

    pub(crate) fn defined(&self, shape: Shape) -> Option<FunctionId> {
        self.definitions[shape.0]
    }

    pub(super) fn uses(&self, function: FunctionId) -> &Uses {
        &self.uses[function.0]
    }

    pub(super) fn free_variables(&self, function: FunctionId) -> &FreeVariables {
        let callee = |shape| self.defined(shape).map(|function| (function, self.uses(function)));
        self.free_variables[function.0]
            .get_or_init(|| self.uses(function).free_variables(function, callee))
    }

    /// What a call of a function has to pass it, beside its arguments.
    pub(crate) fn site(
        &self,
        function: FunctionId,
        arguments: &[Register],
        to: Register,
        after: Address,
    ) -> CallSite {
        let routine = self.routine(function);
        let inherited = routine.inherited.iter().map(|variable| variable.0 as Register);
        let inputs = arguments.iter().copied().chain(inherited).collect();
        CallSite {
            function,
            to,
            inputs,
            kinds: routine.kinds.clone(),
            inlined: None,
            again: None,
            after,
        }
    }

    /// The error for a call that fits no function.
    pub(crate) fn unknown_function(&self, shape: Shape) -> Diagnostic {
        let Tree { shapes, functions, source, .. } = &*self.tree;
        let name = &shapes[shape.0];
        let own = functions
            .iter()
            .map(|function| (shapes[function.shape.0].clone(), function.name.quote(source)));
        let builtin = Builtin::signatures().map(|(shape, signature)| (shape, signature.to_owned()));
        let known: Vec<_> = builtin.chain(own).collect();
        let first_word = name.split(' ').next().filter(|word| *word != "_");
        let likeliest = nearest(name, known.iter().map(|(shape, _)| shape.as_str()));
        let suggestion = known.iter().find(|(shape, _)| match likeliest {
            Some(likeliest) => shape == likeliest,
            None => shape.split(' ').next() == first_word,
        });
        let error =
            Diagnostic::error(format!("there is no function `[{}]`", name.replace('_', "?")));
        match suggestion {
            Some((shape, _)) if shape == name => {
                error.with_help("it is defined later; move its definition above this")
            }
            _ if name == "_" => {
                error.with_help("square brackets call a function; to group, use parentheses")
            }
            Some((_, signature)) => error.with_help(format!("did you mean `[{signature}]`?")),
            None => error.with_help("define it above, with `function: … { result: … }`"),
        }
    }
}

/// Follows a program's definitions and settings as it runs.
pub(crate) struct Libraries {
    tree: Arc<Tree>,
    uses: Arc<[Uses]>,
    current: (Definitions, Settings),
    shelves: IndexMap<(Definitions, Settings), Arc<Library>, FxBuildHasher>,
    /// The shelf for `current`, once it has been looked up.
    shelf: Option<usize>,
    made: u64,
}

impl Libraries {
    pub(crate) fn new(tree: &Arc<Tree>) -> Self {
        Self {
            tree: tree.clone(),
            uses: tree.functions.iter().map(Uses::of_function).collect(),
            current: (vec![None; tree.shapes.len()], Settings::default()),
            shelves: IndexMap::default(),
            shelf: None,
            made: 0,
        }
    }

    pub(crate) fn define(&mut self, function: FunctionId) {
        self.current.0[self.tree.functions[function.0].shape.0] = Some(function);
        self.shelf = None;
    }

    pub(crate) fn settings(&mut self) -> &mut Settings {
        self.shelf = None;
        &mut self.current.1
    }

    pub(crate) fn top_level(&self) -> Routine {
        Lowering::top_level(&self.tree)
    }

    pub(crate) fn in_force(&mut self) -> Arc<Library> {
        let shelf = self
            .shelf
            .or_else(|| self.shelves.get_index_of(&self.current))
            .unwrap_or_else(|| self.shelve());
        self.shelf = Some(shelf);
        self.shelves[shelf].clone()
    }

    fn shelve(&mut self) -> usize {
        if self.shelves.len() == MOST_REMEMBERED {
            self.shelves.shift_remove_index(0);
        }
        self.made += 1;
        let library = Arc::new(Library {
            number: self.made,
            tree: self.tree.clone(),
            settings: self.current.1,
            definitions: self.current.0.clone(),
            uses: self.uses.clone(),
            free_variables: self.uses.iter().map(|_| OnceLock::new()).collect(),
            routines: self.uses.iter().map(|_| OnceLock::new()).collect(),
        });
        self.shelves.insert_full(self.current.clone(), library).0
    }
}
