//! A page as PDF. It carries its fonts, and its names can be searched.

use std::collections::BTreeSet;
use std::io::{self, Write};

use ab_glyph::Font;
use hexterra_grid::DVec2;
use libdeflater::{CompressionLvl, Compressor};
use pdf_writer::types::{
    CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, TextRenderingMode, UnicodeCmap,
};
use pdf_writer::{Content, Filter, Name, Pdf, Ref, Str, TextStr};

use crate::lettering::{Face, HALO, HALO_OPACITY, Letter, Text};
use crate::page::{Figure, Page, channels};
use crate::room::Rect;

const FONT_NAMES: [Name<'_>; 3] = [
    Name(b"DejaVuSerifCondensed"),
    Name(b"DejaVuSerifCondensed-Italic"),
    Name(b"DejaVuSerifCondensed-Bold"),
];
const PICTURE: Name<'_> = Name(b"Relief");
const FAINT: Name<'_> = Name(b"Halo");
const GLYPH_IDS: SystemInfo<'_> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// One sheet of paper, which shows all of a page or a part of it.
pub struct Leaf {
    /// Its width and height.
    pub size: DVec2,
    /// The part, which is made as large as it can be.
    pub shown: Rect,
    /// In points, on every side.
    pub margin: f64,
}

impl Page {
    /// Lines and letters are vectors.
    pub fn write_pdf(&self, out: &mut dyn Write, leaves: &[Leaf]) -> io::Result<()> {
        let mut pdf = Pdf::new();
        let mut next = Ref::new(1);
        let [catalogue, pages, drawing, picture, faint] = [(); 5].map(|()| next.bump());
        let fonts = Face::ALL.map(|face| embed(&mut pdf, &mut next, face, self));
        let kids = Vec::from_iter(leaves.iter().map(|_| next.bump()));
        pdf.catalog(catalogue).pages(pages);
        pdf.pages(pages).kids(kids.iter().copied()).count(kids.len() as i32);
        for (leaf, id) in leaves.iter().zip(kids) {
            let view = next.bump();
            pdf.stream(view, &leaf.view().finish());
            let mut page = pdf.page(id);
            let size = leaf.size.as_vec2();
            page.parent(pages)
                .contents_array([view, drawing])
                .media_box(pdf_writer::Rect::new(0.0, 0.0, size.x, size.y));
            let mut resources = page.resources();
            resources.fonts().pairs(FONT_NAMES.into_iter().zip(fonts));
            resources.x_objects().pairs(self.picture.as_ref().map(|_| (PICTURE, picture)));
            resources.ext_g_states().pair(FAINT, faint);
        }
        pdf.ext_graphics(faint).stroking_alpha(HALO_OPACITY);
        if let Some((_, canvas)) = &self.picture {
            let pixels = deflated(&canvas.rgb);
            let mut image = pdf.image_xobject(picture, &pixels);
            image.filter(Filter::FlateDecode);
            image.width(canvas.size[0] as i32).height(canvas.size[1] as i32).bits_per_component(8);
            image.interpolate(true).color_space().device_rgb();
        }
        pdf.stream(drawing, &deflated(&self.content().finish())).filter(Filter::FlateDecode);
        out.write_all(&pdf.finish())
    }

    fn content(&self) -> Content {
        let mut content = Content::new();
        let size = self.size.as_vec2();
        let [red, green, blue] = shares(self.paper);
        content.set_fill_rgb(red, green, blue).rect(0.0, 0.0, size.x, size.y).fill_nonzero();
        if let Some((rect, _)) = self.picture {
            let [least, size] = [rect.least, rect.size()].map(|part| part.as_vec2());
            content.save_state().transform([size.x, 0.0, 0.0, -size.y, least.x, least.y + size.y]);
            content.x_object(PICTURE).restore_state();
        }
        content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        for group in &self.groups {
            self.figures(group).for_each(|(figure, at)| draw(&mut content, figure, at));
            content.save_state().set_dash_pattern([], 0.0).set_line_width(HALO as f32);
            content.set_parameters(FAINT).set_stroke_rgb(red, green, blue);
            group.texts.iter().for_each(|text| write(&mut content, text));
            content.restore_state();
        }
        content
    }
}

impl Leaf {
    /// What puts its part of the page on it, and hides the rest.
    fn view(&self) -> Content {
        let scale = ((self.size - 2.0 * self.margin) / self.shown.size()).min_element();
        let origin = (self.size / 2.0 - self.shown.centre() * DVec2::new(scale, -scale)).as_vec2();
        let [least, size] = [self.shown.least, self.shown.size()].map(|part| part.as_vec2());
        let mut content = Content::new();
        content.transform([scale as f32, 0.0, 0.0, -scale as f32, origin.x, origin.y]);
        content.rect(least.x, least.y, size.x, size.y).clip_nonzero().end_path();
        content
    }
}

fn write(content: &mut Content, text: &Text) {
    let [red, green, blue] = shares(text.pen.ink);
    // Whatever reads the text gets the name once and whole, however its letters lie.
    content
        .begin_marked_content_with_properties(Name(b"Span"))
        .properties()
        .actual_text(TextStr(&text.words()));
    content.set_fill_rgb(red, green, blue).begin_text();
    content.set_font(FONT_NAMES[text.pen.face as usize], text.pen.size as f32);
    let halo = text.has_halo.then_some(TextRenderingMode::Stroke);
    for mode in halo.into_iter().chain([TextRenderingMode::Fill]) {
        content.set_text_rendering_mode(mode);
        for &Letter { letter, origin, heading } in &text.letters {
            let matrix = [heading.x, heading.y, heading.y, -heading.x, origin.x, origin.y];
            content.set_text_matrix(matrix.map(|part| part as f32));
            content.show(Str(&text.pen.face.glyph(letter).0.to_be_bytes()));
        }
    }
    content.end_text().end_marked_content();
}

fn draw(content: &mut Content, figure: &Figure, moved: DVec2) {
    let [red, green, blue] = shares(figure.ink);
    content.set_stroke_rgb(red, green, blue).set_line_width(figure.width as f32);
    content.set_dash_pattern(figure.dash.map(|dash| dash as f32), 0.0);
    if let Some([red, green, blue]) = figure.fill.map(shares) {
        content.set_fill_rgb(red, green, blue);
    }
    let points =
        figure.points.iter().map(|point| (((*point + moved) * 100.0).round() / 100.0).as_vec2());
    for (index, point) in points.enumerate() {
        if index == 0 {
            content.move_to(point.x, point.y)
        } else {
            content.line_to(point.x, point.y)
        };
    }
    if figure.fill.is_some() {
        content.close_fill_nonzero_and_stroke()
    } else {
        content.stroke()
    };
}

/// Adds `face` as a composite font, whose codes are its glyphs' own numbers.
fn embed(pdf: &mut Pdf, next: &mut Ref, face: Face, page: &Page) -> Ref {
    let [font, descendant, descriptor, file, meanings] = [(); 5].map(|()| next.bump());
    let name = FONT_NAMES[face as usize];
    let own = page.texts().filter(|text| text.pen.face == face).flat_map(|text| &text.letters);
    let letters = BTreeSet::from_iter(own.map(|letter| letter.letter));
    pdf.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(descendant)
        .to_unicode(meanings);
    let mut map = UnicodeCmap::new(Name(b"Letters"), GLYPH_IDS);
    {
        let mut glyphs = pdf.cid_font(descendant);
        glyphs
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(GLYPH_IDS)
            .font_descriptor(descriptor);
        let mut widths = glyphs.cid_to_gid_map_predefined(Name(b"Identity")).widths();
        for letter in letters {
            widths.consecutive(face.glyph(letter).0, [1e3 * face.advance(letter) as f32]);
            map.pair(face.glyph(letter).0, letter);
        }
    }
    pdf.stream(meanings, &map.finish());
    let [ascent, descent] = [face.font().ascent_unscaled(), face.font().descent_unscaled()]
        .map(|units| 1e3 * units / face.em() as f32);
    pdf.font_descriptor(descriptor)
        .name(name)
        .flags(FontFlags::SERIF | FontFlags::SYMBOLIC)
        .bbox(pdf_writer::Rect::new(0.0, 0.0, 0.0, 0.0))
        .italic_angle(if face == Face::Italic { -11.0 } else { 0.0 })
        .ascent(ascent)
        .descent(descent)
        .cap_height(ascent)
        .stem_v(0.0)
        .font_file2(file);
    pdf.stream(file, &deflated(face.file()))
        .filter(Filter::FlateDecode)
        .pair(Name(b"Length1"), face.file().len() as i32);
    font
}

fn shares(colour: u32) -> [f32; 3] {
    channels(colour).map(|channel| f32::from(channel) / 255.0)
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = Compressor::new(CompressionLvl::fastest());
    let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut packed).expect("the bound is enough");
    packed.truncate(length);
    packed
}
