//! MP4, WebM and QuickTime, through a pipe to ffmpeg.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use super::format::{Format, KEY, Writer};
use super::studio::Movie;
use super::{Export, Whole};
use crate::error::{Error, Result};
use crate::ffmpeg::{self, Process};
use crate::recipe::{Background, Size};

pub(super) const MP4: Format = Format {
    read: Some(read),
    check: |_, size| H264.check(size),
    transparent: false,
    ..Format::new("mp4", Writer::Movie(|movie, file| H264.write(movie, file)))
};

pub(super) const WEBM: Format = Format {
    read: Some(read),
    check: |_, size| VP9.check(size),
    ..Format::new("webm", Writer::Movie(|movie, file| VP9.write(movie, file)))
};

pub(super) const MOV: Format = Format {
    read: Some(read),
    check: |export, size| Encoding::of_mov(export).check(size),
    options: &["--codec"],
    ..Format::new("mov", Writer::Movie(|movie, file| Encoding::of_mov(movie.studio.export).write(movie, file)))
};

/// What a `.mov` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Codec {
    /// For editors: 422 HQ, or 4444 when transparent
    Prores,
    /// For VJ software: HAP Q, or HAP Alpha when transparent
    Hap,
}

/// The arguments for one codec in one container.
struct Encoding {
    name: &'static str,
    /// Each side must be a multiple of this.
    step: u32,
    is_yuv: bool,
    common: &'static str,
    opaque: &'static str,
    transparent: &'static str,
    sound: &'static str,
}

/// The longest side that the encoders take.
const LONGEST: u32 = 16_384;

// The third mode of adaptive quantisation spends bits on dark places, where faint stars and glow are.
const H264: Encoding = Encoding {
    name: "H.264",
    step: 2,
    is_yuv: true,
    common: "-f mp4 -movflags +faststart+use_metadata_tags -c:v libx264 -profile:v high -preset fast -crf 15 -aq-mode 3",
    opaque: "-pix_fmt yuv420p",
    transparent: "",
    sound: "-c:a aac -b:a 320k",
};

const VP9: Encoding = Encoding {
    name: "VP9",
    step: 1,
    is_yuv: true,
    common: "-f webm -c:v libvpx-vp9 -crf 16 -b:v 0 -row-mt 1 -cpu-used 4",
    opaque: "-pix_fmt yuv420p",
    transparent: "-pix_fmt yuva420p -auto-alt-ref 0",
    sound: "-c:a libopus -b:a 192k -ac 2",
};

const PRORES: Encoding = Encoding {
    name: "ProRes",
    step: 2,
    is_yuv: true,
    common: "-f mov -movflags +use_metadata_tags -c:v prores_ks -vendor apl0",
    opaque: "-profile:v hq -pix_fmt yuv422p10le",
    transparent: "-profile:v 4444 -pix_fmt yuva444p10le -alpha_bits 8",
    sound: "-c:a pcm_s24le",
};

const HAP: Encoding = Encoding {
    name: "HAP",
    step: 4,
    is_yuv: false,
    common: "-f mov -movflags +use_metadata_tags -c:v hap",
    opaque: "-format hap_q",
    transparent: "-format hap_alpha",
    sound: "-c:a pcm_s16le",
};

/// The conversion, and the tags that say it was made: on each frame, where ProRes keeps them, and on the stream.
const BT709: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,\
                     setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709 \
                     -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

impl Encoding {
    fn of_mov(export: &Export) -> &'static Self {
        if export.codec == Some(Codec::Hap) { &HAP } else { &PRORES }
    }

    fn check(&self, size: Size) -> Result<()> {
        let sides = [size.width(), size.height()];
        let nearest @ [width, height] =
            sides.map(|side| ((side + self.step / 2) / self.step * self.step).clamp(self.step, LONGEST));
        match nearest == sides {
            true => Ok(()),
            false => Err(Error::usage(format!(
                "{} needs sides that are multiples of {} and at most {LONGEST}: the nearest is --size {width}x{height}",
                self.name, self.step
            ))),
        }
    }

    fn write(&self, movie: &Movie, file: &mut Whole) -> Result<()> {
        let Movie { studio, schedule, recipe } = movie;
        let mut tags = tempfile::NamedTempFile::new().map_err(file.failed())?;
        write!(tags, ";FFMETADATA1\n{KEY}={}\n", escape(recipe)).map_err(file.failed())?;

        let words = |text: &str| text.split_whitespace().map(OsString::from).collect::<Vec<_>>();
        let span = schedule.time(schedule.frames.start)..schedule.time(schedule.frames.end);
        let sound = studio.sound().map(|path| ffmpeg::sound_input(&path, span));
        let (frames, size) = (usize::from(sound.is_some()), studio.size);
        let mut args = sound.clone().unwrap_or_default();
        let (width, height) = (size.width(), size.height());
        args.extend(words(&format!(
            "-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {} -i pipe:0",
            schedule.fps
        )));
        args.extend(words("-f ffmetadata -i"));
        args.push(ffmpeg::file(tags.path()));
        args.extend(words(&format!("-map {frames}:v -map_metadata {} -map_chapters -1", frames + 1)));
        if sound.is_some() {
            args.extend(words(&format!("-map {} {}", ffmpeg::SOUND, self.sound)));
        }
        let pixels = if studio.background() == Background::Transparent { self.transparent } else { self.opaque };
        args.extend([self.common, pixels, if self.is_yuv { BT709 } else { "" }, "-y"].into_iter().flat_map(words));
        args.push(ffmpeg::file(file.draft_path()));

        let mut encoder = Process::encoder(args)?;
        movie.each(Ok, |pixels: Vec<[u8; 4]>| encoder.send(pixels.as_flattened()))?;
        encoder.finish()
    }
}

/// Keeps text as one value in ffmpeg's metadata file.
fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|character| "=;#\\\n".contains(character).then_some('\\').into_iter().chain([character]))
        .collect()
}

fn read(path: &Path) -> Result<Option<String>> {
    ffmpeg::tag(path, KEY)
}
