//! MP4, WebM and QuickTime, through a pipe to ffmpeg.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::atomic::AtomicFile;
use super::context::Movie;
use super::format::{Format, FormatOption, KEY, Writer};
use crate::error::{Error, Result};
use crate::limits;
use crate::parameter::Background;
use crate::recipe::{Codec, ExportOptions, Size};
use crate::system::ffmpeg::{self, Process};

pub(super) const MP4: Format = Format {
    read: Some(read),
    check: |_, size| H264.check(size),
    encoders: |_, has_sound| H264.encoders(has_sound),
    transparent: false,
    ..Format::new("mp4", Writer::Movie(|movie, file| H264.write(movie, file)))
};

pub(super) const WEBM: Format = Format {
    read: Some(read),
    check: |_, size| VP9.check(size),
    encoders: |_, has_sound| VP9.encoders(has_sound),
    ..Format::new("webm", Writer::Movie(|movie, file| VP9.write(movie, file)))
};

pub(super) const MOV: Format = Format {
    read: Some(read),
    check: |options, size| VideoEncoding::of_mov(options).check(size),
    encoders: |options, has_sound| VideoEncoding::of_mov(options).encoders(has_sound),
    options: &[FormatOption::Codec],
    ..Format::new("mov", Writer::Movie(|movie, file| VideoEncoding::of_mov(&movie.context.options).write(movie, file)))
};

/// The arguments for one codec in one container.
struct VideoEncoding {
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
/// Every video's sound is stereo at this rate, which all players and sites take.
const SOUND_RATE: usize = 48_000;
/// The raw format in which it goes from the decoder to the encoder, and the bytes in a pair of its samples.
const SOUND_FORMAT: (&str, u64) = ("s24le", 6);

// The third mode of adaptive quantisation spends bits on dark places, where faint stars and glow are.
const H264: VideoEncoding = VideoEncoding {
    name: "H.264",
    step: 2,
    is_yuv: true,
    common: "-f mp4 -movflags +faststart+use_metadata_tags -c:v libx264 -profile:v high -preset fast -crf 15 -aq-mode 3",
    opaque: "-pix_fmt yuv420p",
    transparent: "",
    sound: "-c:a aac -b:a 320k",
};

const VP9: VideoEncoding = VideoEncoding {
    name: "VP9",
    step: 1,
    is_yuv: true,
    common: "-f webm -c:v libvpx-vp9 -crf 16 -b:v 0 -row-mt 1 -cpu-used 4",
    opaque: "-pix_fmt yuv420p",
    transparent: "-pix_fmt yuva420p -auto-alt-ref 0",
    sound: "-c:a libopus -b:a 192k",
};

const PRORES: VideoEncoding = VideoEncoding {
    name: "ProRes",
    step: 2,
    is_yuv: true,
    common: "-f mov -movflags +use_metadata_tags -c:v prores_ks -vendor apl0",
    opaque: "-profile:v hq -pix_fmt yuv422p10le",
    transparent: "-profile:v 4444 -pix_fmt yuva444p10le -alpha_bits 8",
    sound: "-c:a pcm_s24le",
};

const HAP: VideoEncoding = VideoEncoding {
    name: "HAP",
    step: 4,
    is_yuv: false,
    common: "-f mov -movflags +use_metadata_tags -c:v hap",
    opaque: "-format hap_q",
    transparent: "-format hap_alpha",
    sound: "-c:a pcm_s16le",
};

/// The conversion, and the tags that say it was made: on each frame, where ProRes keeps them, and on the stream.
///
/// The values stay sRGB's, and the transfer's tag says so, as the ASWF's encoding guidelines advise.
const BT709: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,\
                     setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
                     -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

impl VideoEncoding {
    fn of_mov(options: &ExportOptions) -> &'static Self {
        if options.codec == Some(Codec::Hap) { &HAP } else { &PRORES }
    }

    fn encoders(&self, has_sound: bool) -> Vec<&'static str> {
        let words = self.common.split(' ').chain(self.sound.split(' ').filter(|_| has_sound));
        words.clone().zip(words.skip(1)).filter(|(option, _)| option.starts_with("-c:")).map(|(_, name)| name).collect()
    }

    fn check(&self, size: Size) -> Result<()> {
        let sides = [size.width(), size.height()];
        if size.pixels() > limits::VIDEO_PIXELS {
            return Err(Error::usage(format!(
                "a frame of video may have {} pixels at most, as in 16000x16000; write numbered frames",
                limits::VIDEO_PIXELS
            )));
        }
        let nearest @ [width, height] =
            sides.map(|side| ((side + self.step / 2) / self.step * self.step).clamp(self.step, LONGEST));
        match nearest == sides {
            true => Ok(()),
            false => Err(Error::usage(format!(
                "{} needs sides that are multiples of {} and at most {LONGEST}: the nearest is the option \
                 `size={width}x{height}`",
                self.name, self.step
            ))),
        }
    }

    fn write(&self, movie: &Movie, file: &mut AtomicFile) -> Result<()> {
        let Movie { context, schedule, recipe } = movie;
        let tags = file.scratch_path("tags");
        fs::write(&tags, format!(";FFMETADATA1\n{KEY}={}\n", escape(recipe))).map_err(file.failed())?;

        let words = |text: &str| text.split_whitespace().map(OsString::from).collect::<Vec<_>>();
        let (size, mut args) = (context.size, Vec::new());
        let (width, height) = (size.width(), size.height());
        args.extend(words(&format!(
            "-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {} -i pipe:0",
            schedule.fps()
        )));
        args.extend(words("-f ffmetadata -i"));
        args.push(ffmpeg::file(&tags));
        let sound = cut_sound(movie, file)?;
        if let Some(sound) = &sound {
            args.extend(words(&format!("-f {} -ar {SOUND_RATE} -ac 2 -i", SOUND_FORMAT.0)));
            args.push(ffmpeg::file(sound));
        }
        args.extend(words("-map 0:v -map_metadata 1 -map_chapters -1"));
        if sound.is_some() {
            args.extend(words(&format!("-map 2:a {}", self.sound)));
        }
        let pixels = if context.background() == Background::Transparent { self.transparent } else { self.opaque };
        args.extend([self.common, pixels, if self.is_yuv { BT709 } else { "" }, "-y"].into_iter().flat_map(words));
        args.push(ffmpeg::file(&file.draft_path()));

        let mut encoder = Process::encoder(args)?;
        movie.each(Ok, |pixels: Vec<[u8; 4]>| encoder.send(pixels.as_flattened()))?;
        encoder.finish()
    }
}

/// Decodes the part of the song that goes with the frames into a scratch file, if there is such a part.
fn cut_sound(Movie { context, schedule, .. }: &Movie, file: &AtomicFile) -> Result<Option<PathBuf>> {
    let Some(song) = context.sound() else { return Ok(None) };
    let (format, pair) = SOUND_FORMAT;
    let [start, end] = [schedule.frames.start, schedule.frames.end]
        .map(|frame| (schedule.time(frame) * SOUND_RATE as f64).round() as u64 * pair);
    let (path, mut decoder) = (file.scratch_path("sound"), ffmpeg::decode_sound(&song, SOUND_RATE, format)?);
    let mut copy = |bytes: u64, to: &mut dyn io::Write| {
        let (mut part, mut copied) = (decoder.output().take(bytes), 0);
        while let count @ 1.. = io::copy(&mut part.by_ref().take(1 << 20), to).map_err(file.failed())? {
            context.progress.check()?;
            copied += count;
        }
        Ok::<_, Error>(copied)
    };
    copy(start, &mut io::sink())?;
    let copied = copy(end - start, &mut File::create(&path).map_err(file.failed())?)?;
    if copied < end - start {
        // Either the song has ended, or the decoder has failed.
        decoder.finish()?;
    }
    Ok((copied > 0).then_some(path))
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
