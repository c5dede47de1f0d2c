//! Writes the types of requests and replies as TypeScript, and holds the page's copy to them.

use schemars::JsonSchema;
use schemars::generate::{SchemaGenerator, SchemaSettings};
use serde_json::Value;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/engine/types.d.ts");

pub(super) struct Declarations {
    arguments: SchemaGenerator,
    replies: SchemaGenerator,
    calls: String,
}

impl Declarations {
    pub fn add<Argument: JsonSchema, Reply: JsonSchema>(&mut self, method: &str) {
        let argument = type_of(self.arguments.subschema_for::<Argument>().as_value());
        let reply = type_of(self.replies.subschema_for::<Reply>().as_value());
        self.calls += &format!("  {method}: [{argument}, {reply}];\n");
    }
}

fn type_of(schema: &Value) -> String {
    let each = |list: &Value, between: &str| {
        list.as_array().unwrap().iter().map(type_of).collect::<Vec<_>>().join(between)
    };
    if let Some(path) = schema["$ref"].as_str() {
        return path.rsplit('/').next().unwrap().to_owned();
    } else if let Some(values) = schema["enum"].as_array() {
        return values.iter().map(Value::to_string).collect::<Vec<_>>().join(" | ");
    } else if let Some(value) = schema.get("const") {
        return value.to_string();
    } else if let Some(forms) = schema.get("oneOf").or(schema.get("anyOf")) {
        return each(forms, " | ");
    }
    let of_kind =
        |kind: &Value| match kind.as_str().unwrap_or_else(|| panic!("no type in {schema}")) {
            "integer" => "number".to_owned(),
            "array" if schema.get("prefixItems").is_some() => {
                format!("[{}]", each(&schema["prefixItems"], ", "))
            }
            "array" => format!("Array<{}>", type_of(&schema["items"])),
            "object" => object(schema),
            kind => kind.to_owned(),
        };
    let kinds =
        schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    kinds.iter().map(of_kind).collect::<Vec<_>>().join(" | ")
}

/// A field that may be absent is never sent as null.
fn object(schema: &Value) -> String {
    if let Some(values) = schema.get("additionalProperties").filter(|it| it.is_object()) {
        return format!("Record<string, {}>", type_of(values));
    }
    let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, field)| {
        match schema["required"].as_array().is_some_and(|it| it.contains(&name.as_str().into())) {
            true => format!("{name:?}: {}", type_of(field)),
            false => format!("{name:?}?: {}", type_of(field).trim_end_matches(" | null")),
        }
    });
    format!("{{ {} }}", fields.collect::<Vec<_>>().join("; "))
}

#[test]
fn the_pages_types_are_those_of_the_engine() {
    let generator = |settings: SchemaSettings| settings.into_generator();
    let (arguments, replies) = (
        generator(SchemaSettings::default().for_deserialize()),
        generator(SchemaSettings::default().for_serialize()),
    );
    let mut types = Declarations { arguments, replies, calls: String::new() };
    super::declare_requests(&mut types);
    types.replies.subschema_for::<crate::chart::Drawn>();
    let mut definitions = types.arguments.take_definitions(false);
    definitions.extend(types.replies.take_definitions(false));
    let mut text = "// Generated from src/engine, whose types explain the fields. See docs/development.md.\n\n".to_owned();
    text.extend(
        definitions
            .iter()
            .map(|(name, schema)| format!("export type {name} = {};\n", type_of(schema))),
    );
    text += &format!(
        "\n/** Each request with its argument and its reply. */\nexport interface Requests {{\n{}}}\n",
        types.calls
    );
    if std::env::var_os("INSTA_UPDATE").is_some_and(|it| it == "always") {
        std::fs::write(PATH, &text).unwrap();
    }
    assert!(std::fs::read_to_string(PATH).unwrap() == text, "run INSTA_UPDATE=always cargo t");
}
