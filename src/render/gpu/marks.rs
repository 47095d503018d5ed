//! Hands the camera's marks to the shaders that draw them.

use bytemuck::{Pod, Zeroable};

use super::commands::{Commands, GpuFilm, Grid, Pipeline};
use super::lists::Lists;
use super::records::Recorder;
use crate::camera::{Chunk, Marks, Primitive};
use crate::error::{Error, Result};
use crate::parallel::*;
use crate::render::exposure::Exposure;
use crate::render::lens_samples::BY_PIXEL;
use crate::render::levels::{FILMS, shows_faces};
use crate::render::optics::Splats;

/// The most chunks whose marks are held at once.
const BATCH: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FacesPass {
    grid: Grid,
    keeps_color: u32,
}

/// Draws some chunks on a surface for each of the exposure's films.
pub(super) fn draw(commands: &mut Commands, exposure: &Exposure, chunks: &[&Chunk], films: &[GpuFilm]) -> Result<()> {
    // Faces hide each other, so they must all be there at once.
    let (faces, marks) = chunks.split_at(chunks.partition_point(|chunk| chunk.primitive == Primitive::Triangles));
    for (lists, surface) in listed(exposure, faces, films).iter().zip(films) {
        if Lists::bytes(lists) > commands.most_bytes() {
            return Err(Error::failure("this GPU cannot hold so many faces; the option `device=cpu` can"));
        }
        let patterns =
            BY_PIXEL.each_ref().map(|it| [it.on_lens[0], it.on_lens[1], it.times, it.within[0], it.within[1]]);
        let patterns = commands.filled(&[bytemuck::bytes_of(&patterns)]);
        let [starts, entries, sharp, blurred, _] = &Lists::upload(lists, commands);
        let (pass, GpuFilm { grid, light, occluders, .. }) =
            (FacesPass { grid: surface.grid, keeps_color: shows_faces(surface.film).into() }, surface);
        commands.run(
            Pipeline::Faces,
            &pass,
            &[light, occluders, starts, entries, sharp, blurred, &patterns],
            grid.tiles(),
        );
    }
    for (number, batch) in marks.chunks(BATCH).enumerate() {
        listed(exposure, batch, films)
            .iter()
            .zip(films)
            .for_each(|(lists, surface)| draw_marks(commands, lists, surface));
        if number % 4 == 3 { commands.flush() } else { commands.submit() }
    }
    Ok(())
}

fn draw_marks(commands: &mut Commands, lists: &[Lists], surface @ GpuFilm { grid, light, occluders, .. }: &GpuFilm) {
    match Lists::bytes(lists) {
        0 => {}
        bytes if bytes > commands.most_bytes() && lists.len() > 1 => {
            lists.chunks(lists.len().div_ceil(2)).for_each(|half| draw_marks(commands, half, surface));
        }
        _ => {
            let [starts, entries, rounds, strokes, smears] = &Lists::upload(lists, commands);
            commands.run(
                Pipeline::Marks,
                grid,
                &[light, occluders, starts, entries, rounds, strokes, smears],
                grid.tiles(),
            );
        }
    }
}

/// For each surface, the lists of each chunk. There are none if there are no chunks.
fn listed(exposure: &Exposure, chunks: &[&Chunk], films: &[GpuFilm]) -> Vec<Vec<Lists>> {
    let (frame, mut levels) = (exposure.camera.frame, Vec::<Vec<Lists>>::new());
    let of_chunk = |(marks, splats): &mut (Marks, [Splats; FILMS]), chunk: &&Chunk| {
        let is_backdrop = frame.layers[chunk.layer].is_backdrop;
        let recorder = Recorder { lens: &frame.viewpoint.lens, tint: frame.compositing.tint(), is_backdrop };
        let record = if chunk.primitive == Primitive::Triangles { Recorder::faces } else { Recorder::marks };
        exposure.splat(chunk, marks, splats);
        let lists: Vec<_> =
            films.iter().map(|surface| record(&recorder, &splats[surface.film], surface.grid)).collect();
        splats.iter_mut().for_each(Splats::clear);
        lists
    };
    for lists in chunks.par_iter().map_init(Default::default, of_chunk).collect::<Vec<_>>() {
        levels.resize_with(lists.len(), Vec::new);
        levels.iter_mut().zip(lists).for_each(|(level, lists)| level.push(lists));
    }
    levels
}
