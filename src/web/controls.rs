//! The playground's gallery, fields and sliders. Each change gives another line.

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::engine::Engine;
use super::line::RecipeLine;
use crate::editing::{Edit, Scale, plain_value, quoted, reader_of};
use crate::error::{Error, Result};
use crate::input::is_svg;
use crate::parameter::{Kind, Palette, Parameter, parse_flag};
use crate::recipe::Recipe;

#[wasm_bindgen]
impl Engine {
    /// The library, as JSON.
    pub fn entries(&self) -> String {
        self.library.entries_as_json().to_string()
    }

    /// One for each parameter that matters most or has a value, as JSON.
    pub fn controls(&mut self) -> Result<String> {
        let is_shown = |it: &&Parameter| it.is_main() || it.given.is_some();
        Ok(self.player()?.parameters().into_iter().filter(is_shown).map(control).collect::<Value>().to_string())
    }

    /// What the user should know.
    pub fn notes(&mut self) -> Result<Vec<String>> {
        Ok(self.player()?.notes())
    }

    /// The line that is loaded, with a slider moved to a position from 0 to 1.
    pub fn slid(&mut self, line: &str, address: &str, position: f32) -> Result<String> {
        let parameters = self.player()?.parameters();
        let scale =
            parameters.into_iter().find(|it| it.address() == address).and_then(|it| Scale::of(&it.declaration.kind));
        let scale = scale.ok_or_else(|| Error::usage(format!("`{address}` has no slider")))?;
        self.with_value(line, address, Some(scale.value(position).to_string()))
    }

    /// The line that is loaded, turned by some degrees.
    pub fn turned(&mut self, line: &str, yaw: f64, pitch: f64) -> Result<String> {
        let player = self.player()?.clone();
        let (mut recipe, layers) = (player.recipe().clone(), player.recipe().layers().count());
        Edit::Orbit { yaw, pitch }.apply(&mut recipe, &player, layers - 1)?;
        self.with_changes(line, player.recipe(), &recipe)
    }

    /// The line that draws a pasted curve. Each letter in it starts at 1.
    pub fn of_formula(&self, text: &str) -> Result<String> {
        let (player, mut recipe) = (self.library.play(&Recipe::new("formula"))?, Recipe::new("formula"));
        Edit::Set { name: "curve".into(), text: text.into() }.apply(&mut recipe, &player, 0)?;
        self.with_changes("formula", &Recipe::new("formula"), &recipe)
    }

    /// The line that draws some words.
    pub fn of_words(text: &str) -> String {
        format!("text text={}", quoted(text))
    }

    /// The line that opens some dropped files. One that holds a recipe comes first, since it may need the rest.
    pub fn of_files(names: Vec<String>) -> String {
        let name = names.iter().min_by_key(|name| (reader_of(name.as_ref()).is_some(), is_svg(name.as_ref())));
        name.map_or_else(String::new, |name| match reader_of(name.as_ref()) {
            Some((sketch, parameter)) => format!("{sketch} {parameter}={}", quoted(name)),
            None => quoted(name),
        })
    }
}

impl Engine {
    fn with_changes(&self, line: &str, before: &Recipe, after: &Recipe) -> Result<String> {
        let mut line = RecipeLine::parse(line)?;
        for (address, text) in after.entries().map(text_of).filter(|(address, text)| before.get(address) != Some(text))
        {
            line.set(&self.library, &address, Some(text));
        }
        Ok(line.text())
    }
}

fn text_of<T>((address, text, _): (String, &str, T)) -> (String, &str) {
    (address, text)
}

fn control(parameter: &Parameter) -> Value {
    let (kind, value) = (&parameter.declaration.kind, parameter.value());
    let choices = match kind {
        Kind::Palette => Some(Palette::NAMED.iter().map(|(name, _)| *name).collect()),
        _ => parameter.choices().map(<[_]>::to_vec),
    };
    json!({
        "address": parameter.address(),
        "name": parameter.name(),
        "layer": parameter.layer(),
        "group": format!("{:?}", parameter.declaration.group),
        "help": parameter.help(),
        "value": value,
        "isChanged": value != parameter.default(),
        "position": Scale::of(kind).zip(plain_value(value)).map(|(scale, value)| scale.position(value)),
        "isOn": (*kind == Kind::Flag).then(|| parse_flag(value).unwrap_or(false)),
        "choices": choices,
    })
}
