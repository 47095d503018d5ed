//! A sketch, and one call of it.

use std::fmt;
use std::sync::Arc;

use super::params::Params;
use crate::error::{Error, Result, did_you_mean};
use crate::formula::Moment;
use crate::input::Inputs;
use crate::parameter::{Parameter, Resolver, Value, Values, shared};
use crate::scene::Scene;

/// A named function that makes a scene. A clone shares the function.
#[derive(Clone)]
pub struct Sketch {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    function: Arc<dyn Fn(&mut Params) -> Scene + Send + Sync>,
}

/// What a sketch made at one moment, and all that it depended on.
pub(crate) struct Call {
    pub scene: Scene,
    /// Its own, and the shared ones that it read.
    pub parameters: Vec<Parameter>,
    pub notes: Vec<String>,
    reads_phase: bool,
    moment: Moment,
    /// Those that it could have read. A formula's helper is a parameter only once the recipe gives it a value.
    offered: Vec<String>,
}

impl Sketch {
    /// A sketch with the name that runs it, and the line that `list` shows. The function may be a closure that holds
    /// data, but must make the same scene whenever it is given the same values.
    ///
    /// ```
    /// use starcurve::prelude::*;
    ///
    /// let data = Mesh::of_points([(0.0, 0.0), (1.0, 2.0), (3.0, 1.0)]);
    /// let sketch = Sketch::new("data", "Three measurements.", move |_| mesh(data.clone()));
    /// ```
    pub fn new(
        name: &'static str,
        about: &'static str,
        function: impl Fn(&mut Params) -> Scene + Send + Sync + 'static,
    ) -> Self {
        Self { name, about, function: Arc::new(function) }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
    }

    /// `earlier` are the parameters of an earlier call, whose texts need not be parsed again.
    pub(crate) fn call(
        &self,
        values: &Values,
        inputs: &mut Inputs,
        moment: Moment,
        earlier: &[Parameter],
    ) -> Result<Call> {
        let mut call_with = |own_names| {
            let resolver = Resolver { own_names, ..Resolver::new(values, &[], earlier) };
            let mut p = Params { resolver, inputs, moment, reads_phase: false, notes: Vec::new(), error: None };
            let mut scene = (self.function)(&mut p);
            let Params { resolver: Resolver { own_names, resolved, .. }, reads_phase, mut notes, error, .. } = p;
            notes.append(&mut scene.notes);
            let offered = unshared_names(values).map(String::from).collect();
            (Call { scene, parameters: resolved, notes, reads_phase, moment, offered }, own_names, error)
        };
        let (mut call, own_names, mut error) = call_with(Vec::new());
        // It may have read a shared parameter and then declared one of that name, whose value the first must not have.
        if own_names.iter().any(|name| shared::find(name).is_some()) {
            (call, _, error) = call_with(own_names);
        }
        error.map_or(Ok(()), Err)?;
        self.check_suggestions(&call)?;
        Ok(call)
    }

    fn check_suggestions(&self, Call { scene, parameters, .. }: &Call) -> Result<()> {
        for name in scene.parts.iter().flat_map(|part| &part.suggestions).map(|suggestion| suggestion.name) {
            let fault = match shared::find(name) {
                Some(shared) if *shared != *shared::AUDIO && !parameters.iter().any(|read| read.is(shared)) => continue,
                None if parameters.iter().all(|read| read.name() != name) => {
                    let hint = did_you_mean(name, shared::ALL.iter().map(|declaration| &*declaration.name));
                    format!(", which is no shared parameter{hint}")
                }
                _ => " too late: it has been read by then".into(),
            };
            return Err(Error::usage(format!("`{}` suggests `{name}`{fault}", self.name)));
        }
        Ok(())
    }
}

impl fmt::Debug for Sketch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Sketch").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Call {
    /// Whether the sketch declared a parameter of this name itself.
    pub fn is_own(&self, name: &str) -> bool {
        self.parameters.iter().any(|parameter| parameter.is_own() && parameter.name() == name)
    }

    /// Whether the sketch may make another scene at another moment.
    pub fn is_animated(&self) -> bool {
        self.reads_phase || self.parameters.iter().any(|parameter| parameter.animation().is_some())
    }

    /// Whether some values give the same text to everything that it read.
    pub fn holds_for(&self, values: &Values) -> bool {
        let given =
            |parameter: &Parameter| values.get(parameter.name()) == parameter.given.as_ref().map(|term| &*term.text);
        let is_known = |name| self.offered.iter().any(|offered| offered == name);
        self.parameters.iter().all(given) && unshared_names(values).all(is_known)
    }

    /// Whether everything that it read has the same value at another moment.
    pub fn holds_at(&self, moment: &Moment) -> bool {
        let holds = |parameter: &Parameter| match &parameter.term().value {
            Value::Number(number) => number.at(moment) == number.at(&self.moment),
            other => other.animation().is_none(),
        };
        *moment == self.moment || (!self.reads_phase && self.parameters.iter().all(holds))
    }
}

fn unshared_names(values: &Values) -> impl Iterator<Item = &str> {
    values.iter().map(|(name, ..)| name).filter(|name| shared::find(name).is_none())
}
