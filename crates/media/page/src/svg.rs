//! A page as SVG. It carries its fonts, and its names stay text.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use hexterra_encoders::image::write_png;
use quick_xml::escape::escape;

use crate::lettering::{Face, HALO, HALO_OPACITY, Letter, Pen, Text};
use crate::page::{Figure, Page};

impl Page {
    /// A curved name is a group of letters, whose title is the whole name.
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.size.to_array();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width:.2}pt" height="{height:.2}pt" viewBox="0 0 {width:.2} {height:.2}" stroke-linecap="round" stroke-linejoin="round" font-family="'DejaVu Serif Condensed', 'DejaVu Serif', serif" font-stretch="semi-condensed" xml:space="preserve"><style>text{{paint-order:stroke;font-kerning:none;font-variant-ligatures:none}}"#
        )?;
        let rules = Face::ALL.into_iter().zip(["", "font-style:italic;", "font-weight:bold;"]);
        for (face, rule) in rules.filter(|rule| self.texts().any(|text| text.pen.face == rule.0)) {
            let file = BASE64_STANDARD.encode(face.file());
            writeln!(
                out,
                "@font-face{{font-family:'DejaVu Serif Condensed';{rule}src:url(data:font/ttf;base64,{file})}}"
            )?;
        }
        writeln!(
            out,
            r##"</style><rect width="100%" height="100%" fill="#{:06x}"/><defs>"##,
            self.paper
        )?;
        for (number, stamp) in self.stamps.iter().enumerate() {
            write!(out, r#"<g id="t{number}">"#)?;
            stamp.iter().try_for_each(|figure| write_figure(out, figure))?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</defs>")?;
        if let Some((rect, canvas)) = &self.picture {
            let mut png = Vec::new();
            write_png(&mut png, canvas.size, &[&canvas.rgb])?;
            let [x, y] = rect.least.to_array();
            let [across, down] = rect.size().to_array();
            writeln!(
                out,
                r#"<image id="relief" x="{x:.2}" y="{y:.2}" width="{across:.2}" height="{down:.2}" xlink:href="data:image/png;base64,{}"/>"#,
                BASE64_STANDARD.encode(png)
            )?;
        }
        for group in &self.groups {
            writeln!(out, r#"<g id="{}">"#, group.name)?;
            for (number, at) in &group.stamped {
                writeln!(
                    out,
                    r##"<use xlink:href="#t{number}" x="{:.2}" y="{:.2}"/>"##,
                    at.x, at.y
                )?;
            }
            group.figures.iter().try_for_each(|figure| write_figure(out, figure))?;
            group.texts.iter().try_for_each(|text| write_text(out, text, self.paper))?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}

fn write_figure(
    out: &mut dyn Write,
    Figure { points, ink, width, dash, fill }: &Figure,
) -> io::Result<()> {
    let path =
        String::from_iter(points.iter().map(|point| format!("{:.2} {:.2} ", point.x, point.y)));
    let dash = dash.map_or(String::new(), |dash| format!(r#" stroke-dasharray="{dash}""#));
    let (close, fill) = fill.map_or(("", "none".into()), |fill| ("z", format!("#{fill:06x}")));
    writeln!(
        out,
        r##"<path d="M{path}{close}" fill="{fill}" stroke="#{ink:06x}" stroke-width="{width:.2}"{dash}/>"##
    )
}

fn write_text(out: &mut dyn Write, text: &Text, paper: u32) -> io::Result<()> {
    let Pen { face, size, ink, tracking } = text.pen;
    let face = ["", r#" font-style="italic""#, r#" font-weight="bold""#][face as usize];
    let halo = format!(
        r##" stroke="#{paper:06x}" stroke-width="{HALO}" stroke-opacity="{HALO_OPACITY}""##
    );
    let halo = if text.has_halo { &halo } else { "" };
    let look = format!(r##"font-size="{size:.2}" fill="#{ink:06x}"{face}{halo}"##);
    let placed = |&Letter { origin, heading, .. }: &Letter| {
        let [cos, sin] = heading.to_array();
        format!(
            r#"transform="matrix({cos:.4} {sin:.4} {:.4} {cos:.4} {:.2} {:.2})""#,
            -sin, origin.x, origin.y
        )
    };
    let words = escape(text.words());
    let Some(first) = text.letters.first() else { return Ok(()) };
    if text.letters.iter().all(|letter| letter.heading.distance(first.heading) < 1e-6) {
        return writeln!(
            out,
            r#"<text {look} letter-spacing="{:.3}" {}>{words}</text>"#,
            tracking * size,
            placed(first)
        );
    }
    write!(out, "<g {look}><title>{words}</title>")?;
    for letter in &text.letters {
        write!(out, "<text {}>{}</text>", placed(letter), escape(letter.letter.to_string()))?;
    }
    writeln!(out, "</g>")
}
