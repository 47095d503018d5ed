//! The whole way from a recipe to pixels.

use crate::error::Result;
use crate::library::Library;
use crate::recipe::{Recipe, Size};
use crate::render::Renderer;

/// One picture, as rows of sRGB pixels from the top. For many, keep the [`Player`](crate::Player) and the
/// [`Renderer`], which hold the caches.
///
/// ```
/// use starcurve::{Library, Recipe, Size, draw};
///
/// let recipe = Recipe::new("nebula").and(Recipe::new("heart").with("palette", "ember"));
/// let pixels = draw(&Library::default(), &recipe, 1.5, Size::new(320, 180)?)?;
/// assert_eq!(pixels.len(), 320 * 180);
/// # Ok::<(), starcurve::Error>(())
/// ```
///
/// # Errors
/// If a name is unknown, a value cannot work at that time, or a file cannot be read.
pub fn draw(library: &Library, recipe: &Recipe, time: f64, size: Size) -> Result<Vec<[u8; 4]>> {
    // The sketches are called, and the recipe's text is compiled to a typed program.
    let mut player = library.play(recipe)?;
    // The program is evaluated, which gives layers in 3D.
    let frame = player.frame(time)?;
    // The camera projects those to marks, which light a film, which is developed.
    let mut pixels = Vec::new();
    Renderer::default().render(&frame, size, &mut pixels)?;
    Ok(pixels)
}
