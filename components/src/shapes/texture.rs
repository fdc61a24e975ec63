//! Images, read from PNG.

use std::{fmt, io::Cursor, sync::Arc};

use pbd2d_core::{Asset, Error, IntoField, Result, limits};
use png::{BitDepth, ColorType, Compression, Decoder, DecodingError, Encoder, Transformations};

/// The most that deflate can shrink anything.
const BEST_COMPRESSION: u64 = 1032;

/// The pixels of an image. It is cheap to clone.
#[derive(Clone)]
pub struct Texture(Arc<Inner>);

struct Inner {
    id: u64,
    size: [u32; 2],
    rgba: Vec<u8>,
    /// What snapshot files hold.
    png: Arc<[u8]>,
}

impl Texture {
    /// An image from pixels as [`Texture::rgba`] gives them, for a sprite's `path` or a style's
    /// `texture`.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        check_size([width, height]).map_err(Error::input)?;
        let needed = 4 * width as usize * height as usize;
        let rule = format_args!("{width} × {height} pixels need {needed} bytes");
        pbd2d_core::check::require(rgba.len() == needed, rule, &rgba.len())?;

        let mut png = Vec::new();
        let mut encoder = Encoder::new(&mut png, width, height);
        encoder.set_color(ColorType::Rgba);
        encoder.set_depth(BitDepth::Eight);
        encoder.set_compression(Compression::Fast);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba));
        written.map_err(|cause| Error::input(format!("the pixels cannot be stored: {cause}")))?;
        Ok(Self::new([width, height], rgba.to_vec(), png.into()))
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.size[0]
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.size[1]
    }

    /// Red, green, blue and alpha of each pixel, row by row from the upper left. Colours are sRGB,
    /// and not multiplied by alpha.
    pub fn rgba(&self) -> &[u8] {
        &self.0.rgba
    }

    /// A hash of its file, the same in every run, under which a renderer can keep what it uploaded.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The image in a file, which is decoded once.
    pub(crate) fn of(asset: &Asset) -> Result<Self> {
        let named = |cause| Error::input(format!("{}: {cause}", asset.name()));
        asset.made((), || Self::decode(asset.bytes()?).map_err(named))
    }

    pub(crate) fn png(&self) -> &[u8] {
        &self.0.png
    }

    pub(crate) fn decode(png: Arc<[u8]>) -> Result<Self, String> {
        check_format(&png)?;
        let mut decoder = Decoder::new(Cursor::new(&png[..]));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(damaged)?;
        let size = [header.width, header.height];
        check_size(size)?;
        let [width, height] = size.map(u64::from);
        if width * height * header.bits_per_pixel() as u64 / 8 > BEST_COMPRESSION * png.len() as u64
        {
            return Err(format!(
                "the image is damaged: the file is too short for {width} × {height} pixels"
            ));
        }

        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let rgba = match frame.color_type {
            ColorType::GrayscaleAlpha => {
                let pixels = samples.as_chunks().0.iter();
                pixels.flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
            }
            _ => samples,
        };
        if [frame.width, frame.height] != size || rgba.len() as u64 != 4 * width * height {
            return Err("the image is damaged: its pixels do not match its header".to_owned());
        }
        Ok(Self::new(size, rgba, png))
    }

    fn new(size: [u32; 2], rgba: Vec<u8>, png: Arc<[u8]>) -> Self {
        // FNV-1a, because the standard hasher may change from one Rust release to the next.
        let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        Self(Arc::new(Inner { id: png.iter().fold(0xcbf2_9ce4_8422_2325, mix), size, rgba, png }))
    }
}

fn check_size([width, height]: [u32; 2]) -> Result<(), String> {
    let limit = limits::IMAGE_SIDE;
    if width.min(height) == 0 {
        Err("the image has no pixels".to_owned())
    } else if width.max(height) > limit {
        Err(format!(
            "the image has {width} × {height} pixels, more than the limit of {limit} a side"
        ))
    } else {
        Ok(())
    }
}

fn check_format(bytes: &[u8]) -> Result<(), String> {
    match infer::get(bytes).filter(|kind| kind.matcher_type() == infer::MatcherType::Image) {
        Some(kind) if kind.extension() == "png" => Ok(()),
        Some(kind) => Err(format!(
            "this is a {} image; save it as PNG",
            kind.mime_type().trim_start_matches("image/").to_uppercase()
        )),
        None if bytes.is_empty() => Err("the file is empty".to_owned()),
        None => Err("this is not a PNG image".to_owned()),
    }
}

fn damaged(cause: DecodingError) -> String {
    match cause {
        // Bytes in memory can fail in no other way.
        DecodingError::IoError(_) => "the image is damaged: the file is cut short".to_owned(),
        cause => format!("the image is damaged: {cause}"),
    }
}

impl IntoField<Asset> for Texture {
    fn into_field(self) -> Asset {
        let asset = Asset::from_bytes("the given pixels", self.png());
        // This spares decoding them again.
        asset.made((), || Ok(self)).ok();
        asset
    }
}

impl IntoField<Option<Asset>> for Texture {
    fn into_field(self) -> Option<Asset> {
        Some(self.into_field())
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({} × {})", self.width(), self.height())
    }
}
