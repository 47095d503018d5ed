//! The layers of a frame that one part gives: its marks, its gas, its dust, its head and its sparks.

use std::sync::{Arc, LazyLock};

use glam::Vec4;

use crate::frame::{FrameLayer, Look, Snapshot, Stardust, Substance};
use crate::parameter::Palette;
use crate::parameter::shared::{ColorBy, Style};
use crate::scene::{Geometry, Repeat};

/// A spark's radius and light, as factors on those of its orbit before that is metered.
const SPARK_SIZE: f32 = 2.0;
const SPARK_LIGHT: f32 = 2.6;

/// The marks come first, and then those that the part has.
pub(super) fn substances(mut marks: FrameLayer) -> Vec<FrameLayer> {
    let (look, geometry) = (&marks.look, &marks.now.geometry);
    let puffs = |substance: Substance, geometry: &Option<Arc<Geometry>>, gain: Vec4| {
        let geometry = geometry.clone().filter(|_| gain != Vec4::ZERO)?;
        // Gas and dust thin out as their stars leave.
        let gain = gain * (1.0 - marks.now.stardust.disperse).powi(3);
        let stardust = Stardust { scatter: 0.0, disperse: 0.0, ..marks.now.stardust };
        let color_by = if look.color_by == ColorBy::Random { ColorBy::Along } else { look.color_by };
        let look = Look { substance, style: Style::Dots, color_by, gain, shrink: true, ..look.clone() };
        let look = Look { radius: marks.now.pose.scale, softness: 0.0, variety: 0.0, twinkle: 0.0, ..look };
        let now = Snapshot { geometry, stardust, ..marks.now.clone() };
        Some(FrameLayer { look, now, opened: None, trail: Vec::new(), ..marks.clone() })
    };
    // A sky's has the light of its band too, which `gas` leaves alone.
    let gas =
        puffs(Substance::Gas, &geometry.gas, look.gain * if marks.repeat == Repeat::Sky { 1.0 } else { look.gas });
    let dust = puffs(Substance::Dust, &geometry.dust, Vec4::splat(look.dust)).filter(|_| marks.slice.index == 0);
    let dust = dust.map(|dust| FrameLayer { look: Look { palette: Palette::white(), ..dust.look }, ..dust });
    let (head, sparks) = (head(&marks), sparks(&mut marks));
    [Some(marks), gas, dust, head, sparks].into_iter().flatten().collect()
}

fn head(marks: &FrameLayer) -> Option<FrameLayer> {
    static HOT: LazyLock<Palette> = LazyLock::new(|| Palette::known("#fff4e0, #ffc070, #ff6a30"));
    let of_head = |at: &Snapshot| {
        let (geometry, stardust) =
            (at.geometry.head(at.trim)?.into(), Stardust { scatter: 0.0, disperse: 0.0, ..at.stardust });
        Some(Snapshot { geometry, stardust, trim: [0.0, 1.0], ..at.clone() })
    };
    let light = Some(marks.look.head * (1.0 - marks.now.stardust.disperse).powi(3)).filter(|light| *light > 0.0)?;
    let gain = Vec4::splat(light / marks.slice.count as f32);
    let look =
        Look { substance: Substance::Sparks, style: Style::Dots, color_by: ColorBy::Along, gain, ..marks.look.clone() };
    let radius = look.radius.max(1.5);
    Some(FrameLayer {
        look: Look { palette: HOT.clone(), radius, softness: 1.0, variety: 0.0, twinkle: 0.0, ..look },
        now: of_head(&marks.now)?,
        opened: marks.opened.as_ref().and_then(of_head),
        trail: Vec::new(),
        ..marks.clone()
    })
}

/// They take over any trail, since the orbit itself does not flow.
fn sparks(marks: &mut FrameLayer) -> Option<FrameLayer> {
    let (now, look) = (marks.now.geometry.sparks.clone()?, marks.look.clone());
    let of_sparks =
        |at: &Snapshot| Snapshot { geometry: at.geometry.sparks.clone().unwrap_or(now.clone()), ..at.clone() };
    let (radius, gain) = (SPARK_SIZE * look.radius, look.gain * (SPARK_LIGHT * look.sparks));
    Some(FrameLayer {
        look: Look { substance: Substance::Sparks, style: Style::Dots, radius, gain, variety: 1.0, ..look },
        now: of_sparks(&marks.now),
        opened: marks.opened.as_ref().map(of_sparks),
        trail: std::mem::take(&mut marks.trail).iter().map(of_sparks).collect(),
        ..marks.clone()
    })
}
