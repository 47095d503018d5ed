//! The fills and strokes of an SVG's tree as polygons, cut by their clips and masks.

use glam::{DAffine2, DVec2, Vec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::clip::FloatClip;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::string::clip::ClipRule;
use kurbo::PathEl;
use usvg::tiny_skia_path::{self as skia, PathSegment, PathStroker};
use usvg::{ClipPath, Group, Mask, MaskType, Node, Transform, Tree};

use crate::error::{Error, Result};
use crate::limits;
use crate::scene::Paint;

pub(super) type Line = Vec<[f64; 2]>;
/// Polygons, each of which is its outer edge and then its holes.
pub(super) type MultiPolygon = Vec<Vec<Line>>;

/// One fill or one stroke. y is up.
pub(super) struct Graphic {
    pub region: MultiPolygon,
    /// A stroke's middle.
    pub middle: Option<Vec<Line>>,
    pub paint: Paint,
    pub opacity: f32,
}

/// The graphics of a tree, in the order of painting.
pub(super) struct Shapes {
    pub list: Vec<Graphic>,
    /// Whether a bitmap or a pattern was left out.
    pub has_pictures: bool,
    tolerance: f64,
    /// So far, those of clips and masks included.
    graphics: usize,
    corners: usize,
}

impl Shapes {
    /// What lies off the `page`, if there is one, is cut away.
    pub fn of(tree: &Tree, tolerance: f64, page: Option<DVec2>) -> Result<Self> {
        let mut shapes =
            Self { list: Vec::new(), has_pictures: false, tolerance: tolerance.max(1e-9), graphics: 0, corners: 0 };
        shapes.list = shapes.group(tree.root(), Transform::from_scale(1.0, -1.0), 1.0)?;
        if let Some(DVec2 { x, y }) = page {
            cut(&mut shapes.list, &vec![vec![vec![[0.0, 0.0], [0.0, -y], [x, -y], [x, 0.0]]]]);
        }
        Ok(shapes)
    }

    fn group(&mut self, group: &Group, outer: Transform, opacity: f32) -> Result<Vec<Graphic>> {
        let (transform, opacity, mut graphics) =
            (outer.pre_concat(group.transform()), opacity * group.opacity().get(), Vec::new());
        for node in group.children() {
            match node {
                Node::Group(group) => graphics.extend(self.group(group, transform, opacity)?),
                Node::Text(text) => graphics.extend(self.group(text.flattened(), transform, opacity)?),
                Node::Path(path) if path.is_visible() => graphics.extend(self.path(path, transform, opacity)?),
                Node::Path(_) => {}
                Node::Image(_) => self.has_pictures = true,
            }
        }
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            cut(&mut graphics, &self.clip(clip, transform)?);
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            cut(&mut graphics, &self.mask(mask, transform)?);
        }
        Ok(graphics)
    }

    fn clip(&mut self, clip: &ClipPath, transform: Transform) -> Result<MultiPolygon> {
        let graphics = self.group(clip.root(), transform.pre_concat(clip.transform()), 1.0)?;
        Ok(graphics
            .into_iter()
            .flat_map(|graphic| graphic.region)
            .collect::<MultiPolygon>()
            .simplify_shape(FillRule::NonZero))
    }

    /// A mask is taken as all or nothing: its bright shapes show, and its dark ones hide.
    fn mask(&mut self, mask: &Mask, transform: Transform) -> Result<MultiPolygon> {
        let graphics = self.group(mask.root(), transform, 1.0)?;
        let is_bright = |graphic: &Graphic| graphic.paint.stops.iter().any(|(_, color)| color.max_element() > 64.0);
        let shows = |graphic: &Graphic| mask.kind() == MaskType::Alpha || is_bright(graphic);
        Ok(graphics.chunk_by(|a, b| shows(a) == shows(b)).fold(MultiPolygon::new(), |shown, run| {
            let regions: MultiPolygon = run.iter().flat_map(|graphic| graphic.region.clone()).collect();
            shown.overlay(
                &regions,
                if shows(&run[0]) { OverlayRule::Union } else { OverlayRule::Difference },
                FillRule::NonZero,
            )
        }))
    }

    fn path(&mut self, path: &usvg::Path, transform: Transform, opacity: f32) -> Result<Vec<Graphic>> {
        let mut graphics = Vec::new();
        if let Some(fill) = path.fill() {
            let rule = if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::NonZero };
            let region = self.lines(path.data(), transform)?.simplify_shape(rule);
            graphics.extend(self.graphic(region, None, fill.paint(), opacity * fill.opacity().get(), transform));
        }
        if let Some(stroke) = path.stroke() {
            let (style, resolution) = (
                stroke.to_tiny_skia(),
                PathStroker::compute_resolution_scale(&transform) / (4.0 * self.tolerance) as f32,
            );
            let dashed = style.dash.as_ref().and_then(|dash| path.data().dash(dash, resolution));
            let middle = dashed.as_ref().unwrap_or(path.data());
            let lines = self.lines(middle, transform)?;
            let edges = middle.stroke(&style, resolution).map(|edges| self.lines(&edges, transform)).transpose()?;
            let region = edges.unwrap_or_default().simplify_shape(FillRule::NonZero);
            graphics.extend(self.graphic(
                region,
                // Dashes of no length are dots, which have only their edges.
                Some(lines).filter(|lines| !lines.is_empty()),
                stroke.paint(),
                opacity * stroke.opacity().get(),
                transform,
            ));
        }
        if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
            graphics.reverse();
        }
        Ok(graphics)
    }

    fn graphic(
        &mut self,
        region: MultiPolygon,
        middle: Option<Vec<Line>>,
        paint: &usvg::Paint,
        opacity: f32,
        transform: Transform,
    ) -> Option<Graphic> {
        let levels = |usvg::Color { red, green, blue }| Vec3::new(red.into(), green.into(), blue.into());
        let (gradient, from_offset): (&usvg::BaseGradient, _) = match paint {
            usvg::Paint::Color(color) => {
                let paint = Paint::plain(levels(*color));
                return (opacity > 0.0 && !region.is_empty()).then_some(Graphic { region, middle, paint, opacity });
            }
            usvg::Paint::LinearGradient(it) => {
                let (x, y) = (it.x2() - it.x1(), it.y2() - it.y1());
                (it, Transform::from_row(x, y, -y, x, it.x1(), it.y1()))
            }
            usvg::Paint::RadialGradient(it) => {
                (it, Transform::from_row(it.r().get(), 0.0, 0.0, it.r().get(), it.cx(), it.cy()))
            }
            usvg::Paint::Pattern(_) => {
                self.has_pictures = true;
                return None;
            }
        };
        let to_offset =
            affine(transform.pre_concat(gradient.transform()).pre_concat(from_offset).invert().unwrap_or_default());
        let stops = gradient.stops().iter().map(|stop| (stop.offset().get(), levels(stop.color()))).collect();
        let paint = Paint { stops, to_offset, is_radial: matches!(paint, usvg::Paint::RadialGradient(_)) };
        let opacity = gradient.stops().iter().map(|stop| opacity * stop.opacity().get()).sum::<f32>()
            / gradient.stops().len() as f32;
        (opacity > 0.0 && !region.is_empty()).then_some(Graphic { region, middle, paint, opacity })
    }

    /// Each subpath as straight pieces.
    fn lines(&mut self, path: &skia::Path, transform: Transform) -> Result<Vec<Line>> {
        let (transform, mut lines) = (affine(transform), Vec::<Line>::new());
        // Far off the page a curve need not be exact, and would take endless pieces.
        let reach = DVec2::splat(1e7 * self.tolerance);
        let at = |point: skia::Point| {
            <(f64, f64)>::from(
                transform.transform_point2(DVec2::new(point.x.into(), point.y.into())).max(-reach).min(reach),
            )
            .into()
        };
        let elements = path.segments().map(|segment| match segment {
            PathSegment::MoveTo(a) => PathEl::MoveTo(at(a)),
            PathSegment::LineTo(a) => PathEl::LineTo(at(a)),
            PathSegment::QuadTo(a, b) => PathEl::QuadTo(at(a), at(b)),
            PathSegment::CubicTo(a, b, c) => PathEl::CurveTo(at(a), at(b), at(c)),
            PathSegment::Close => PathEl::ClosePath,
        });
        self.graphics += 1;
        kurbo::flatten(elements, self.tolerance, |element| {
            self.corners += 1;
            match (element, lines.last_mut()) {
                _ if self.corners > limits::DRAWING_CORNERS => {}
                (PathEl::MoveTo(to), _) => lines.push(vec![[to.x, to.y]]),
                (PathEl::LineTo(to), Some(line)) => line.push([to.x, to.y]),
                (_, line) => line.into_iter().for_each(|line| line.push(line[0])),
            }
        });
        if self.graphics > limits::DRAWING_SHAPES || self.corners > limits::DRAWING_CORNERS {
            let (shapes, corners) = (limits::DRAWING_SHAPES, limits::DRAWING_CORNERS);
            return Err(Error::usage(format!(
                "a drawing may have {shapes} shapes and {corners} corners at most; simplify it"
            )));
        }
        lines.iter_mut().for_each(Vec::dedup);
        lines.retain(|line| line.len() > 1);
        Ok(lines)
    }
}

impl Graphic {
    /// Whether it is a fill with no holes that has all of a box's area, or very nearly.
    pub fn covers(&self, [low, high]: [DVec2; 2]) -> bool {
        let twice: f64 = self.region.iter().flatten().map(twice_the_area).sum();
        self.middle.is_none() && twice.abs() > 1.99 * (high - low).element_product()
    }
}

/// The lowest and the highest corner of a box around a region.
pub(super) fn bounds(region: &MultiPolygon) -> [DVec2; 2] {
    let corners = region.iter().flat_map(|polygon| &polygon[0]).map(|corner| DVec2::from(*corner));
    corners.fold([DVec2::MAX, DVec2::MIN], |[low, high], corner| [low.min(corner), high.max(corner)])
}

fn twice_the_area(line: &Line) -> f64 {
    line.iter().zip(line.iter().cycle().skip(1)).map(|(a, b)| DVec2::from(*a).perp_dot((*b).into())).sum()
}

/// Keeps what lies within a region.
fn cut(graphics: &mut Vec<Graphic>, shown: &MultiPolygon) {
    let [low, high] = bounds(shown);
    let is_box = matches!(&shown[..], [polygon] if polygon.len() == 1 && twice_the_area(&polygon[0]).abs() > 1.9999 * (high - low).element_product());
    for graphic in graphics.iter_mut() {
        let [own_low, own_high] = bounds(&graphic.region);
        if !(is_box && own_low.cmpge(low).all() && own_high.cmple(high).all()) {
            graphic.region = graphic.region.overlay(shown, OverlayRule::Intersect, FillRule::NonZero);
            let rule = ClipRule { invert: false, boundary_included: true };
            graphic.middle = graphic.middle.take().map(|middle| middle.clip_by(shown, FillRule::NonZero, rule));
        }
    }
    graphics.retain(|graphic| !graphic.region.is_empty());
}

fn affine(Transform { sx, kx, ky, sy, tx, ty }: Transform) -> DAffine2 {
    DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from))
}
