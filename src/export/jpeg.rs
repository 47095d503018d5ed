//! JPEG, with chroma at full resolution, since a coloured star may be one pixel.

use std::cell::RefCell;
use std::io::{BufWriter, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use jpeg_encoder::{Encoder, ImageBuffer, JpegColorType, PixelDensity, SamplingFactor, rgb_to_ycbcr};

use super::atomic::AtomicFile;
use super::context::Still;
use super::format::{Format, Writer, ends_with, read_carried};
use crate::encode::carried::{JPEG_SEGMENT, KEY};
use crate::encode::xmp;
use crate::error::{Error, Result};
use crate::recipe::Size;

pub(super) const FORMAT: Format = Format {
    other_extension: Some("jpeg"),
    read: Some(read_carried),
    is_complete: |path| ends_with(path, b"\xff\xd9"),
    transparent: false,
    quality: Some(92),
    check: |_, size| match size.width().max(size.height()) <= LONGEST {
        true => Ok(()),
        false => Err(Error::usage(format!("a JPEG may have {LONGEST} pixels on a side at most; use a PNG"))),
    },
    ..Format::new("jpg", Writer::Still(write))
};

/// The longest side that libjpeg reads.
const LONGEST: u32 = 65_500;
/// The recipe is in segments of so many bytes, each after our name.
const PART: usize = 65_000;

/// Gives the encoder each row as it is drawn, so that a poster never has to fit in memory.
struct Rows {
    size: Size,
    coming: Receiver<Vec<[u8; 4]>>,
    /// How many have come, and the last of them.
    last: RefCell<(u16, Vec<[u8; 4]>)>,
}

fn write(still: &Still, file: &mut AtomicFile) -> Result<()> {
    let (size, failed, failed_io) = (still.context.size, file.failed(), file.failed());
    let mut buffered = BufWriter::new(file.file());
    let mut encoder = Encoder::new(&mut buffered, still.quality.max(1));
    encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
    size.dpi().into_iter().for_each(|dpi| encoder.set_density(PixelDensity::dpi(dpi.round() as u16)));
    if let Some(sphere) = still.context.sphere() {
        let packet = format!("http://ns.adobe.com/xap/1.0/\0{}", xmp::packet(Some(sphere), None));
        encoder.add_app_segment(1, packet.into()).map_err(&failed)?;
    }
    for part in still.recipe.as_bytes().chunks(PART) {
        encoder.add_app_segment(JPEG_SEGMENT, [KEY.as_bytes(), b"\0", part].concat()).map_err(&failed)?;
    }

    let (sender, coming) = sync_channel(256);
    std::thread::scope(|scope| {
        let encoding = scope.spawn(move || encoder.encode_image(Rows { size, coming, last: RefCell::default() }));
        // If the encoder has stopped, its own error says why.
        let drawn = still.strips(move |strip| {
            strip.chunks(size.width() as usize).try_for_each(|row| sender.send(row.to_vec())).ok();
            Ok(())
        });
        drawn.and(encoding.join().expect("the encoder does not panic").map_err(failed))
    })?;
    buffered.flush().map_err(failed_io)
}

impl ImageBuffer for Rows {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        JpegColorType::Ycbcr
    }

    fn width(&self) -> u16 {
        self.size.width() as u16
    }

    fn height(&self) -> u16 {
        self.size.height() as u16
    }

    /// It is asked for the rows in order, and for the last again to fill its blocks.
    fn fill_buffers(&self, row: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let (count, pixels) = &mut *self.last.borrow_mut();
        if row == *count {
            (*count, *pixels) = (row + 1, self.coming.recv().unwrap_or_else(|_| vec![[0; 4]; self.width().into()]));
        }
        let converted = || pixels.iter().map(|&[r, g, b, _]| rgb_to_ycbcr(r, g, b));
        luma.extend(converted().map(|it| it.0));
        blue.extend(converted().map(|it| it.1));
        red.extend(converted().map(|it| it.2));
    }
}
