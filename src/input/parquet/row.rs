//! A row of Parquet as JSON, the way that Python would write it.

use jiff::Timestamp;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::record::{Field, Row};
use parquet::schema::types::TypePtr;

/// `row` has a field for each of `columns`. Those `left_out` are written empty.
pub fn as_json(row: Row, columns: &[TypePtr], left_out: &[TypePtr]) -> String {
    let mut json = b"{".to_vec();
    for ((name, field), column) in row.into_columns().into_iter().zip(columns) {
        let field = match (field, column.get_basic_info().logical_type_ref()) {
            // What pandas writes, and the library takes for a plain number.
            (Field::Long(nanos), Some(LogicalType::Timestamp(it)))
                if it.unit == TimeUnit::NANOS =>
            {
                Field::TimestampMicros(nanos / 1000)
            }
            (field, _) => field,
        };
        add_member(&mut json, &name, &field);
    }
    for column in left_out {
        add_text(&mut json, column.name());
        json.extend(match column.get_basic_info().converted_type() {
            _ if column.is_primitive() => b":\"\",",
            ConvertedType::LIST => b":[],",
            _ => b":{},",
        });
    }
    close(&mut json, b'}');
    String::from_utf8(json).unwrap_or_default()
}

fn add_text(json: &mut Vec<u8>, text: &str) {
    // Writing to memory cannot fail.
    serde_json::to_writer(json, text).ok();
}

fn add_member(json: &mut Vec<u8>, name: &str, field: &Field) {
    add_text(json, name);
    json.push(b':');
    add(json, field);
    json.push(b',');
}

fn close(json: &mut Vec<u8>, bracket: u8) {
    json.pop_if(|last| *last == b',');
    json.push(bracket);
}

fn add(json: &mut Vec<u8>, field: &Field) {
    match field {
        Field::Group(row) => {
            json.push(b'{');
            row.get_column_iter().for_each(|(name, field)| add_member(json, name, field));
            close(json, b'}');
        }
        Field::MapInternal(map) => {
            json.push(b'{');
            for (key, field) in map.entries() {
                add_member(json, text(key).unwrap_or(&key.to_string()), field);
            }
            close(json, b'}');
        }
        Field::ListInternal(list) => {
            json.push(b'[');
            for item in list.elements() {
                add(json, item);
                json.push(b',');
            }
            close(json, b']');
        }
        _ => match text(field) {
            Some(text) => add_text(json, text),
            None => json.extend(scalar(field).bytes()),
        },
    }
}

fn text(field: &Field) -> Option<&str> {
    match field {
        Field::Str(text) => Some(text),
        // Old writers do not mark text as such.
        Field::Bytes(bytes) => str::from_utf8(bytes.data()).ok(),
        _ => None,
    }
}

fn scalar(field: &Field) -> String {
    let time = |time: Result<Timestamp, jiff::Error>| {
        time.map_or("null".to_owned(), |time| format!("\"{time}\"").replace('Z', ""))
    };
    let float = |shortest: String| shortest.replace("inf", "Infinity").replace("NaN", "null");
    match field {
        // An image or the like.
        Field::Bytes(_) => "null".to_owned(),
        Field::Float16(number) => float(format!("{:?}", number.to_f32())),
        Field::Float(number) => float(format!("{number:?}")),
        Field::Double(number) => float(format!("{number:?}")),
        Field::Decimal(_) => field.to_string().trim_end_matches('.').to_owned(),
        Field::Date(days) => {
            time(Timestamp::from_second(i64::from(*days) * 86_400)).replace("T00:00:00", "")
        }
        Field::TimeMillis(_) | Field::TimeMicros(_) => format!("\"{field}\""),
        Field::TimestampMillis(millis) => time(Timestamp::from_millisecond(*millis)),
        Field::TimestampMicros(micros) => time(Timestamp::from_microsecond(*micros)),
        _ => field.to_string(),
    }
}
