//! Times starcurve beside vello_cpu in one run, and prints each figure beside its target.
//!
//! `cargo bench --no-default-features -- peer sketches` runs only the sections that it names. Any other argument is
//! timed as a recipe, such as "rose petals=7".

mod bench;
mod files;
#[cfg(feature = "gpu")]
mod gpu;
mod growth;
mod peer;
mod race;
mod shapes;
mod wide;

const SECTIONS: &[(&str, fn())] = &[
    ("peer", race::fields),
    ("sketches", race::sketches),
    ("heavy", race::heavy),
    ("shapes", shapes::all),
    ("growth", growth::scaling),
    ("memory", growth::memory),
    ("formats", files::formats),
    ("video", files::video),
    ("readers", files::readers),
    ("wide", wide::frames),
    #[cfg(feature = "gpu")]
    ("gpu", gpu::textures),
    #[cfg(feature = "gpu")]
    ("gpu-fields", gpu::fields),
];

fn main() {
    if let Ok(case) = std::env::var(growth::CASE) {
        return growth::run_alone(&case);
    }
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (_, section) in SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        section();
    }
    for line in wanted.iter().filter(|word| SECTIONS.iter().all(|(name, _)| name != word)) {
        bench::show(line, bench::ours(line));
    }
    bench::list_the_missed();
}
