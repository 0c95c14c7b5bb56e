//! Case files as they are written. The doc comments here are what editors show.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::{Fields, Tolerance};

/// `problem.yaml`: one problem, whose id is the name of its folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemFile {
    pub title: Option<String>,
    /// What a model is shown when it is asked for a program: a file beside this one, or the text.
    pub statement: Option<String>,
    /// A program beside this file, or builtin:uva227, builtin:sliding or builtin:tictactoe.
    pub oracle: Option<String>,
    /// The name of the function that is asked for. The oracle defines it too.
    pub function: Option<String>,
    /// A program that gets SEED SIZE (1 to 100) as arguments and prints one input.
    pub generator: Option<String>,
    /// A program that reads an input and exits 0 if it is legal.
    pub validator: Option<String>,
    /// A program that rules on an output, where many are right. It exits 42 if so, and 43 if not.
    pub checker: Option<String>,
    pub compare: Option<CompareName>,
    /// For numbers in outputs, returned values and claims. It implies `compare: tokens`.
    pub tolerance: Option<Tolerance>,
    /// For candidates. The defaults are 3s, 1GiB and 16MiB.
    pub limits: Option<LimitsEntry>,
    /// For the oracle, generator, validator and checker. The defaults are 10s, 2GiB and 256MiB.
    pub tool_limits: Option<LimitsEntry>,
    /// Cases from the generator, named generated-1 and so on, with sizes rising from 1 to 100.
    pub generated: Option<Generated>,
    /// Words a generated input as a question, for `refgrade generate --questions`; {input} stands for it.
    pub question_template: Option<String>,
    /// A regular expression that finds the answer in a reply: the first group of its last match.
    pub pattern: Option<String>,
    /// For JSON answers: the paths of lists whose order does not matter, or true for all lists.
    #[serde(default)]
    #[schemars(schema_with = "paths")]
    pub unordered: Option<serde_json::Value>,
    /// For JSON answers: the paths of fields that are not compared, such as `items[].id`.
    pub ignore: Option<Vec<String>>,
    /// Anything to group results by, such as `difficulty: hard`. No verdict depends on it.
    #[serde(default)]
    #[schemars(schema_with = "named_scalars")]
    pub fields: Fields,
    pub cases: Option<Vec<CaseEntry>>,
}

/// Any other YAML file in a problem's folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CasesFile {
    pub cases: Option<Vec<CaseEntry>>,
}

/// How an output is compared with the expected one.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CompareName {
    /// Byte for byte.
    Exact,
    /// Trailing blanks and empty last lines are free. The default.
    Lines,
    /// Any white space is as good as any other.
    Tokens,
}

/// Whether a model must have integer variables where its `reference` has them.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Integrality {
    /// It must. The default.
    Fixed,
    /// Integer against continuous is no defect.
    Free,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsEntry {
    /// CPU time for one case, such as 2s or 500ms.
    #[serde(default)]
    #[schemars(schema_with = "scalar")]
    pub time: Option<String>,
    /// Such as 512MiB.
    pub memory: Option<String>,
    /// Of standard output, such as 16MiB.
    pub output: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generated {
    pub count: u32,
    /// The seed of the first case; each next one has the next seed. The default is 1.
    pub seed: Option<u32>,
}

/// An input for programs, or a question.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseEntry {
    /// The default is case-1, case-2 and so on, with the file's name in place of `case` outside problem.yaml.
    #[serde(default)]
    #[schemars(schema_with = "scalar")]
    pub id: Option<String>,
    /// Makes the case a question, which is answered by itself; programs are not run on it.
    pub question: Option<String>,
    /// What the oracle and programs read.
    #[serde(default)]
    #[schemars(schema_with = "scalar")]
    pub input: Option<String>,
    /// The list of arguments, in a function problem.
    #[serde(default)]
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    pub args: Option<Vec<IgnoredAny>>,
    /// The right answer. Beside an oracle it is optional, and checked against it.
    #[serde(default, deserialize_with = "present")]
    #[schemars(with = "Option<serde_json::Value>")]
    pub expected: Option<IgnoredAny>,
    /// Where an `expected` that no oracle can compute comes from.
    pub source: Option<String>,
    /// What a question asks for: integer, number, expression, boolean, choice, text, list, set, json,
    /// model, or a witness of a built-in oracle. The default follows from the expected value.
    pub answer: Option<String>,
    /// Beside `answer: model`: the right model, as a Python script or in the LP or MPS format. A
    /// file beside this one, or the text.
    pub reference: Option<String>,
    pub integrality: Option<Integrality>,
    /// Other right answers to a question.
    #[serde(default)]
    #[schemars(schema_with = "scalars")]
    pub accept: Vec<String>,
    /// The options of a multiple choice, lettered from A.
    #[serde(default)]
    #[schemars(schema_with = "scalars")]
    pub choices: Vec<String>,
    /// In place of the problem's.
    pub tolerance: Option<Tolerance>,
    /// In place of the problem's.
    pub pattern: Option<String>,
    /// In place of the problem's.
    #[serde(default)]
    #[schemars(schema_with = "paths")]
    pub unordered: Option<serde_json::Value>,
    /// In place of the problem's.
    pub ignore: Option<Vec<String>>,
    /// Of a question, beside the problem's.
    #[serde(default)]
    #[schemars(schema_with = "named_scalars")]
    pub fields: Fields,
}

/// Tells `expected: null`, which a function may well return, from no `expected` at all.
fn present<'de, D: serde::Deserializer<'de>>(node: D) -> Result<Option<IgnoredAny>, D::Error> {
    IgnoredAny::deserialize(node).map(Some)
}

fn scalar(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": ["string", "number", "boolean", "null"]})
}

fn paths(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": ["boolean", "array", "null"], "items": {"type": "string"}})
}

fn scalars(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "items": scalar(generator)})
}

fn named_scalars(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "additionalProperties": scalar(generator)})
}

/// A JSON Schema in draft 7, which is the newest that YAML editors agree on.
pub fn json_schema<T: JsonSchema>() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<T>().to_value())
}
