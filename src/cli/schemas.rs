//! Holds the JSON Schemas of the manual against the types.

use schemars::generate::SchemaSettings;

use crate::render::json::Envelope;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// To rewrite the files, run this test with `UPDATE_SCHEMAS=1`.
#[test]
fn the_schemas_match_the_types() {
    let written = || SchemaSettings::draft2020_12().for_serialize().into_generator();
    let schemas = [
        ("result", written().into_root_schema_for::<Envelope<'_, crate::model::Verdict>>()),
        ("stats", written().into_root_schema_for::<Envelope<'_, crate::stats::Stats>>()),
        ("score", written().into_root_schema_for::<Envelope<'_, crate::score::Score>>()),
        ("record", written().into_root_schema_for::<crate::formats::record::NewRecord>()),
        ("config", schemars::schema_for!(crate::formats::config::Config)),
    ];
    for (name, schema) in schemas {
        let (file, text) = (
            format!("{PROJECT}/docs/schemas/{name}.schema.json"),
            serde_json::to_string_pretty(&schema).unwrap() + "\n",
        );
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&file, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(&file).unwrap() == text,
            "{file} has drifted: run this test with UPDATE_SCHEMAS=1"
        );
    }
}
