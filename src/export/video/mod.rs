//! MP4, WebM and QuickTime, through a pipe to ffmpeg.

mod spherical;
mod yuv;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::atomic::AtomicFile;
use super::context::Movie;
use super::format::{Format, FormatOption, Writer};
use crate::encode::carried::KEY;
use crate::error::{Error, Result};
use crate::limits;
use crate::parameter::Background;
use crate::recipe::{Codec, ExportOptions, Size};
use crate::system::ffmpeg::{self, Process};

pub(super) const MP4: Format = Format {
    read: Some(read),
    quality: Some(USUAL),
    check: |_, size| H264.check(size),
    encoders: |_, has_sound| H264.encoders(has_sound),
    transparent: false,
    ..Format::new("mp4", Writer::Movie(|movie, file| H264.write(movie, file)))
};

pub(super) const WEBM: Format = Format {
    read: Some(read),
    quality: Some(USUAL),
    check: |_, size| VP9.check(size),
    encoders: |_, has_sound| VP9.encoders(has_sound),
    ..Format::new("webm", Writer::Movie(|movie, file| VP9.write(movie, file)))
};

pub(super) const MOV: Format = Format {
    read: Some(read),
    quality: Some(USUAL),
    check: |options, size| match (options.codec, options.quality) {
        (Some(Codec::Hap), Some(_)) => Err(Error::usage("HAP has only one quality, so leave out the option `quality`")),
        _ => VideoEncoding::of_mov(options).check(size),
    },
    encoders: |options, has_sound| VideoEncoding::of_mov(options).encoders(has_sound),
    options: &[FormatOption::Codec],
    ..Format::new("mov", Writer::Movie(|movie, file| VideoEncoding::of_mov(&movie.context.options).write(movie, file)))
};

/// The arguments for one codec in one container.
struct VideoEncoding {
    name: &'static str,
    /// Each side must be a multiple of this.
    step: u32,
    /// When it is opaque, and when it is transparent.
    pixels: [PixelFormat; 2],
    common: &'static str,
    /// Those that follow the quality, whether it is transparent, and whether bytes matter more than time.
    video: fn(f64, bool, bool) -> String,
    sound: &'static str,
    /// At the usual quality, in kilobits a second, if it loses detail.
    sound_rate: Option<f64>,
}

/// What ffmpeg is handed. Each has its name there and, if it is Y′CbCr, the pixels across and down in a sample of chroma.
#[derive(Clone, Copy)]
enum PixelFormat {
    Rgba,
    Eight(&'static str, [usize; 2]),
    Ten(&'static str, [usize; 2]),
}

/// The quality at which it is hard to see a loss.
const USUAL: u8 = 80;
/// Below this quality size matters most, so the encoders take longer to save bytes.
const FRUGAL: f64 = 70.0;
/// The longest side that the encoders take.
const LONGEST: u32 = 16_384;
/// Every video's sound is stereo at this rate, which all players and sites take.
const SOUND_RATE: usize = 48_000;
/// The raw format in which it goes from the decoder to the encoder, and the bytes in a pair of its samples.
const SOUND_FORMAT: (&str, u64) = ("s24le", 6);

const YUV420: [PixelFormat; 2] = [PixelFormat::Eight("yuv420p", [2, 2]), PixelFormat::Eight("yuva420p", [2, 2])];

// The third mode of adaptive quantisation spends bits on dark places, where faint stars and glow are.
const H264: VideoEncoding = VideoEncoding {
    name: "H.264",
    step: 2,
    pixels: YUV420,
    common: "-f mp4 -movflags +faststart+use_metadata_tags -c:v libx264 -profile:v high -aq-mode 3",
    video: |quality, _, is_frugal| {
        // In smooth motion the searches for cuts, fades and the best run of B-frames take a tenth, and save nothing.
        let quick = "superfast -mbtree 1 -rc-lookahead 10 -b_strategy 0 -weightp 0 -sc_threshold 0";
        let preset = if is_frugal { "veryfast" } else { quick };
        format!("-preset {preset} -crf {:.1}", 46.0 - 0.41 * quality)
    },
    sound: "-c:a aac",
    sound_rate: Some(320.0),
};

const VP9: VideoEncoding = VideoEncoding {
    name: "VP9",
    step: 1,
    pixels: YUV420,
    common: "-f webm -c:v libvpx-vp9 -b:v 0 -row-mt 1",
    video: |quality, has_alpha, is_frugal| {
        let speed = if is_frugal { "-cpu-used 4" } else { "-deadline realtime -cpu-used 5" };
        format!("{speed} -crf {:.0}{}", 63.0 - 0.6 * quality, if has_alpha { " -auto-alt-ref 0" } else { "" })
    },
    sound: "-c:a libopus",
    sound_rate: Some(192.0),
};

const PRORES: VideoEncoding = VideoEncoding {
    name: "ProRes",
    step: 2,
    pixels: [PixelFormat::Ten("yuv422p10le", [2, 1]), PixelFormat::Ten("yuva444p10le", [1, 1])],
    common: "-f mov -movflags +use_metadata_tags -c:v prores_ks -vendor apl0",
    video: |quality, has_alpha, _| {
        // A fixed quantiser spares the search for one that fits a bit rate, which is most of the encoder's time.
        let quantiser = 4.0 * ((f64::from(USUAL) - quality) / 20.0).exp2();
        format!("-profile:v {} -qscale:v {quantiser:.0}", if has_alpha { "4444 -alpha_bits 8" } else { "hq" })
    },
    sound: "-c:a pcm_s24le",
    sound_rate: None,
};

const HAP: VideoEncoding = VideoEncoding {
    name: "HAP",
    step: 4,
    pixels: [PixelFormat::Rgba; 2],
    common: "-f mov -movflags +use_metadata_tags -c:v hap",
    video: |_, has_alpha, _| format!("-format {}", if has_alpha { "hap_alpha" } else { "hap_q" }),
    sound: "-c:a pcm_s16le",
    sound_rate: None,
};

/// The tags that say how it was converted: on each frame, where ProRes keeps them, and on the stream.
///
/// The values stay sRGB's, and the transfer's tag says so, as the ASWF's encoding guidelines advise.
const BT709: &str = "-vf setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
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
        let Movie { context, schedule, recipe, quality } = movie;
        let tags = file.scratch_path("tags");
        fs::write(&tags, format!(";FFMETADATA1\n{KEY}={}\n", escape(recipe))).map_err(file.failed())?;

        let words = |text: &str| text.split_whitespace().map(OsString::from).collect::<Vec<_>>();
        let (size, mut args) = (context.size, Vec::new());
        let (width, height) = (size.width(), size.height());
        let (has_alpha, quality) = (context.background() == Background::Transparent, f64::from(*quality));
        let (pixels, is_webm) = (self.pixels[usize::from(has_alpha)], self.common.contains("webm"));
        let (name, colors) = match pixels {
            PixelFormat::Rgba => ("rgba", ""),
            PixelFormat::Eight(name, _) | PixelFormat::Ten(name, _) => (name, BT709),
        };
        args.extend(words(&format!(
            "-f rawvideo -pix_fmt {name} -s {width}x{height} -framerate {} -i pipe:0",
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
            let share = (quality / f64::from(USUAL)).clamp(0.0, 1.0);
            args.extend(
                self.sound_rate
                    .iter()
                    .flat_map(|rate| words(&format!("-b:a {:.0}k", rate * 0.2_f64.powf(1.0 - share)))),
            );
        }
        if is_webm && context.sphere().is_some() {
            args.extend(words(&format!("-metadata:s:v title={}", spherical::PLACEHOLDER)));
        }
        let video = (self.video)(quality, has_alpha, quality < FRUGAL || context.options.max_bytes.is_some());
        args.extend([self.common, &video, colors, "-y"].into_iter().flat_map(words));
        args.push(ffmpeg::file(&file.draft_path()));

        let (mut encoder, width) = (Process::encoder(args)?, width as usize);
        match pixels {
            PixelFormat::Rgba => movie.each_raw(|bytes| encoder.send(bytes)),
            PixelFormat::Eight(_, chroma) => movie
                .each(|pixels| Ok(yuv::planes::<u8>(pixels, width, chroma, has_alpha)), |planes| encoder.send(&planes)),
            PixelFormat::Ten(_, chroma) => movie.each(
                |pixels| Ok(yuv::planes(pixels, width, chroma, has_alpha).into_iter().map(u16::to_le_bytes).collect()),
                |planes: Vec<_>| encoder.send(planes.as_flattened()),
            ),
        }?;
        encoder.finish()?;
        let mark = if is_webm { spherical::mark_webm } else { spherical::mark_mp4 };
        context.sphere().map_or(Ok(()), |_| mark(file.file()).map_err(file.failed()))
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
