//! Users' own data, for which there are no wordings.

use super::assert_finds;

const BACKPACK: &str =
    "name[Trailhead 30], type[backpack], colour[Green], weight_kg[1.2], price_usd[89]";

#[test]
fn a_correct_text_has_no_findings() {
    assert_finds(
        BACKPACK,
        &[
            (
                "Trailhead 30 is a green backpack. It weighs 1.2 kg and costs $89.",
                "",
            ),
            (
                "Weighing 1,200 g, the green Trailhead 30 backpack is yours for 89 dollars.",
                "",
            ),
            (
                "Meet Trailhead 30, a green backpack. The backpack weighs 1.2kg. Its price is USD 89.",
                "",
            ),
            (
                "trailhead 30 is a green backpack . it weighs 1.2 kg and costs $ 89 .",
                "",
            ),
        ],
    );
    assert_finds(
        "name[Nordlys AS], Founded[1998], Headquarters[Tromsø], Employees[240], CEO[Ida Berg], Products[sonar], Products[buoys]",
        &[
            (
                "Nordlys AS was founded in 1998 and is headquartered in Tromsø. It has 240 employees, and its CEO is Ida Berg. Its products are sonar and buoys.",
                "",
            ),
            (
                "Ida Berg leads the 240 staff of Nordlys, set up in Tromso in 1998. Its two products are buoys and sonar.",
                "",
            ),
        ],
    );
}

#[test]
fn the_letters_of_a_currency_are_no_name() {
    assert_finds("name[Kite], price_cad[45]", &[("Kite costs CA$45.", "")]);
}

#[test]
fn a_missing_value_is_dropped() {
    assert_finds(
        BACKPACK,
        &[
            (
                "Trailhead 30 is a backpack. It weighs 1.2 kg and costs $89.",
                "dropped colour",
            ),
            (
                "It is a green backpack that weighs 1.2 kg and costs $89.",
                "dropped name",
            ),
            (
                "",
                "dropped name; dropped type; dropped colour; dropped weight_kg; dropped price_usd",
            ),
        ],
    );
    assert_finds(
        "name[Kit], parts[rope, pegs, pole]",
        &[("Kit has rope and a pole.", "dropped parts")],
    );
}

#[test]
fn another_number_unit_or_name_is_a_change() {
    assert_finds(
        BACKPACK,
        &[
            (
                "Trailhead 30 is a green backpack. It weighs 1.5 kg and costs $98.",
                "changed weight_kg; changed price_usd",
            ),
            (
                "Trailhead 30 is a green backpack. It weighs 1.2 lb and costs $89.",
                "changed weight_kg",
            ),
            (
                "Trailhead 30 is a green backpack. It weighs 1.2 kg and costs €89.",
                "changed price_usd",
            ),
            (
                "Trailhead 40 is a green backpack. It weighs 1.2 kg and costs $89.",
                "changed name",
            ),
            (
                "Trailhead 30 is a backpack. It is not green. It weighs 1.2 kg and costs $89.",
                "changed colour",
            ),
        ],
    );
    assert_finds(
        "name[Nordlys], CEO[Ida Berg], founded[1998-03-15], sku[AB-00417]",
        &[
            (
                "Nordlys (AB-00417) was founded on 15 March 1998. Its CEO is Tom Berg.",
                "changed CEO",
            ),
            (
                "Nordlys (AB-00417) was founded on 16 March 1998. Its CEO is Ida Berg.",
                "changed founded",
            ),
            (
                "Nordlys (AB-00418) was founded on 15 March 1998. Its CEO is Ida Berg.",
                "changed sku",
            ),
            (
                "Nordlis (AB-00417) was founded on 15 March 1998. Its CEO is Ida Berg.",
                "changed name",
            ),
        ],
    );
}

#[test]
fn a_number_or_name_with_no_source_is_added() {
    assert_finds(
        "name[Nordlys], employees[240]",
        &[
            ("Nordlys has 240 employees and 12 offices.", "added"),
            ("Nordlys has 240 employees and three offices.", "added"),
            ("Nordlys, led by Tom Olsen, has 240 employees.", "added"),
            ("nordlys has 240 employees in sweden .", "added"),
            ("Nordlys, opened on 1 May 1998, has 240 employees.", "added"),
            (
                "Nordlys is one of those firms. Happily, it has 240 employees.",
                "",
            ),
        ],
    );
}

#[test]
fn a_fact_said_twice_is_repeated() {
    assert_finds(
        "name[Nordlys], employees[240], city[Bergen]",
        &[
            (
                "Nordlys has 240 employees. It is in Bergen and has 240 employees.",
                "repeated employees",
            ),
            (
                "Nordlys is in Bergen. Nordlys has 240 employees and is in Bergen.",
                "repeated city",
            ),
            ("Nordlys is in Bergen. Nordlys has 240 employees.", ""),
        ],
    );
}

#[test]
fn yes_and_no_are_said_by_the_propertys_words() {
    assert_finds(
        "name[Tor], waterproof[yes], has_rain_cover[no]",
        &[
            ("Tor is waterproof but has no rain cover.", ""),
            ("Tor has no rain cover and is water-proof.", ""),
            (
                "Tor is not only waterproof; it doesn't come with a rain cover.",
                "",
            ),
            ("Tor: waterproof: yes; rain cover: no.", ""),
            (
                "Tor is not waterproof and has no rain cover.",
                "changed waterproof",
            ),
            (
                "Tor is waterproof and has a rain cover.",
                "changed has_rain_cover",
            ),
            ("Tor is waterproof.", "dropped has_rain_cover"),
        ],
    );
    assert_finds(
        "name[Inn], pets_allowed[FALSE], pool[N], gym[no], in_stock[no], active[false]",
        &[
            (
                "Inn has no pool or gym. Pets are not allowed. It is out of stock and inactive.",
                "",
            ),
            (
                "Inn has neither a pool nor a gym, does not allow pets, is not in stock and is not active.",
                "",
            ),
            (
                "Inn, not active and not in stock, has no pets, pool or gym.",
                "",
            ),
            (
                "Inn has no pool, and has a gym. Pets are welcome. It is not in stock or active.",
                "changed pets_allowed; changed gym",
            ),
        ],
    );
}

#[test]
fn a_fact_that_may_be_in_other_words_is_unchecked() {
    assert_finds(
        "name[Tor], waterproof[yes]",
        &[("Tor keeps the rain out.", "unchecked waterproof")],
    );
    assert_finds(
        "name[Tor], area[dontcare], size[n/a]",
        &[("Tor is fine.", "unchecked area; unchecked size")],
    );
    assert_finds(
        "name[Tor], note[folds flat and fits under most seats]",
        &[
            ("Tor packs down small for travel.", "unchecked note"),
            ("Tor folds flat and fits under most seats.", ""),
        ],
    );
}

#[test]
fn zero_and_one_may_be_said_without_digits() {
    assert_finds(
        "name[Villa], garages[0], garden[1]",
        &[
            ("Villa has a garden but no garages.", ""),
            ("Villa has 0 garages and 1 garden.", ""),
            ("Villa has a garden and 2 garages.", "changed garages"),
        ],
    );
}

#[test]
fn values_must_stand_by_their_own_properties() {
    assert_finds(
        "name[Villa], bedrooms[3], bathrooms[2]",
        &[
            ("Villa has 3 bedrooms and two bathrooms.", ""),
            (
                "Villa has 2 bedrooms and 3 bathrooms.",
                "changed bedrooms; changed bathrooms",
            ),
        ],
    );
    assert_finds(
        "name[Villa], bedrooms[2], bathrooms[2]",
        &[
            ("Villa has 2 bedrooms and 2 bathrooms.", ""),
            ("Villa has 2 bedrooms.", "dropped bathrooms"),
            ("Villa has 2 bedrooms and 3 bathrooms.", "changed bathrooms"),
        ],
    );
    assert_finds(
        "name[Box], load[5 kg], slots[5], ports[5]",
        &[("Box has a load of 5 kg, 5 slots and 5 ports.", "")],
    );
    assert_finds(
        "name[Box], weight_kg[2], length_m[2]",
        &[("Box weighs 2 kg and is 2 m long.", "")],
    );
}

#[test]
fn a_column_named_like_a_restaurants_brings_in_no_restaurant() {
    assert_finds(
        "name[Villa], area[120], floors[2]",
        &[(
            "Villa, near a cheap pub, has an area of 120 and 2 floors.",
            "",
        )],
    );
}

#[test]
fn a_code_or_an_address_must_be_whole() {
    assert_finds(
        "name[Acme], phone[+44 20 7946 0958], email[info@example.org], isbn[978-0-00-000000-2], city[New York]",
        &[
            (
                "Acme of New York has 978-0-00-000000-2. Call +44 20 7946 0958 or write to info@example.org.",
                "",
            ),
            (
                "Acme of York has 978-0-00-000000-3. Call +44 20 7946 0959 or write to sales@example.org.",
                "changed phone; dropped email; changed isbn; dropped city",
            ),
        ],
    );
}

#[test]
fn single_letters_and_times_are_values_too() {
    assert_finds(
        "name[Depot], side[N], grade[A], closes[17:30]",
        &[
            (
                "Depot's side is N. Its grade is A. It closes at 5:30 pm.",
                "",
            ),
            (
                "A depot, whose side is N, closes at 17:00.",
                "dropped grade; changed closes",
            ),
        ],
    );
}
