//! Describes a table by rules and by a pack, and shows the words that say each fact.

use std::error::Error;

use utter_shared::record::{self, ReadOptions};
use utter_shared::rules;
use utter_shared::template::Pack;

const TABLE: &str = "\
inn,town,rooms,dog_friendly
The Otter,Ely,12,yes
The Heron,Soham,1,no
";

const PACK: &str = "\
utter pack 1
[texts]
<name> offers <rooms> room(s) in <town>.
";

fn main() -> Result<(), Box<dyn Error>> {
    let data = record::read("inns.csv", TABLE.as_bytes(), &ReadOptions::default())?;
    let pack = Pack::parse("inns.pack", PACK)?;
    for record in &data.records {
        for description in [rules::describe(record, 0), pack.describe(record, 0)] {
            println!("{}", description.text);
            for span in description.spans {
                let property = &record.facts[span.fact].property;
                println!("  {property:14}{}", &description.text[span.range]);
            }
        }
    }
    Ok(())
}

#[test]
fn it_runs() {
    assert!(main().is_ok());
}
