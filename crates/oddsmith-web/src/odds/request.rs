//! What the page can ask for.

use oddsmith_dice::quantity;
use oddsmith_report::{Format, Style};
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::JsError;

use crate::field::{self, given};
use crate::script::Script;

/// What to work out.
#[derive(Deserialize, Tsify)]
pub struct Question {
    pub(super) script: Script,
    pub(super) method: Method,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Method {
    Rounded,
    Exact,
    Simulated { rolls: u64, seed: String, compare: bool, search: Option<u64> },
    Rolled { times: u64, seed: String },
}

/// How to show it. A field that is blank asks for the usual.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    view: View,
    transpose: bool,
    title: String,
    x_label: String,
    digits: String,
    range: String,
    /// The variables of the strategy cards.
    pub(super) by: String,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
enum View {
    Normal,
    AtLeast,
    AtMost,
    Summary,
    Mean,
}

/// How to save it.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum FileFormat {
    Svg,
    Csv,
    Json,
    Markdown,
    AnydiceCsv,
    /// With the best play.
    ChoicesCsv,
    ChoicesSvg,
}

impl Layout {
    pub(super) fn style(&self) -> Result<Style, JsError> {
        let digits = |text| field::count("Decimal places", text, 0..=Style::MOST_DIGITS);
        let range =
            |text| quantity::range(text).map_err(|why| JsError::new(&format!("Range: {why}.")));
        Ok(Style {
            view: self.view.into(),
            transpose: self.transpose,
            title: given(&self.title).map(str::to_owned),
            x_label: given(&self.x_label).map(str::to_owned),
            digits: given(&self.digits).map(digits).transpose()?.map(|it| it as usize),
            range: given(&self.range).map(range).transpose()?,
        })
    }
}

impl From<View> for oddsmith_report::View {
    fn from(view: View) -> Self {
        match view {
            View::Normal => Self::Normal,
            View::AtLeast => Self::AtLeast,
            View::AtMost => Self::AtMost,
            View::Summary => Self::Summary,
            View::Mean => Self::Mean,
        }
    }
}

impl From<FileFormat> for Format {
    fn from(format: FileFormat) -> Self {
        match format {
            FileFormat::Svg | FileFormat::ChoicesSvg => Self::Svg,
            FileFormat::Json => Self::Json,
            FileFormat::Markdown => Self::Markdown,
            FileFormat::Csv | FileFormat::AnydiceCsv | FileFormat::ChoicesCsv => Self::Csv,
        }
    }
}
