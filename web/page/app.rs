//! The frame around the views, and the address that chooses among them.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use utter_shared::site::{Manifest, Site};
use utter_shared::template::SHIPPED;
use utter_web::browser::{value_of, window};
use utter_web::parts::{Notice, Same, Tone};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::address::{Address, View};
use crate::engine::{self, Wish};
use crate::hooks::use_store;
use crate::state::{State, Workbench};
use crate::topic::Topic;
use crate::views::{self, Compare, Inside, Results, Templates, YourData};
use crate::writer::Writer;

/// A new address keeps the browser busy for about as long as a model takes, so the texts go first.
const ADDRESS_PAUSE_MS: u32 = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub site: Result<Same<Manifest>, String>,
}

/// What the page can do by itself.
fn without_downloads() -> Manifest {
    let mut site = Site::default();
    for (name, source) in SHIPPED {
        site.add_pack(name, source).expect("they are tested");
    }
    site.manifest().clone()
}

fn address_now() -> Address {
    Address::parse(&window().location().hash().unwrap_or_default())
}

fn replace_address(relative: &str) {
    // Safari refuses many changes in a row. The next edit catches up.
    let history = window().history();
    drop(history.and_then(|h| h.replace_state_with_url(&JsValue::NULL, "", Some(relative))));
}

fn first_state(site: Same<Manifest>) -> State {
    let mut writers: Vec<_> = site.systems.iter().map(Writer::of).collect();
    writers.extend(views::saved_pack());
    writers.sort_by_key(|writer| writer.rank);
    State {
        site,
        writers,
        address: address_now(),
        wish: Wish::in_address(),
        data: None,
    }
}

#[component]
pub fn App(Props { site }: &Props) -> Html {
    let bench = use_store(|| {
        first_state(
            site.clone()
                .unwrap_or_else(|_| Same::new(without_downloads())),
        )
    });
    let follow = bench.on(|state, ()| state.address = address_now());
    use_effect_with(site.clone(), move |site| {
        if let Ok(site) = site {
            yew::platform::spawn_local(engine::keep_for_offline(site.clone()));
        }
        let listener = EventListener::new(&window(), "hashchange", move |_| follow.emit(()));
        move || drop(listener)
    });
    use_effect_with(bench.address.clone(), |address| {
        let (address, before) = (address.clone(), address_now());
        let pause = Timeout::new(ADDRESS_PAUSE_MS, move || {
            // A link may have been followed meanwhile.
            if address != before && before == address_now() {
                replace_address(&address.fragment());
            }
        });
        move || drop(pause)
    });
    let view = bench.address.view;
    use_effect_with(view, |view| {
        window()
            .document()
            .inspect(|page| page.set_title(&format!("Utter: {}", view.label())));
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    html! {
        <ContextProvider<Workbench> context={bench.clone()}>
            {masthead(&bench)}
            <main>
                if let Err(cause) = site {
                    <Notice tone={Tone::Fault}>
                        {format!("Only templates and rules can run: {cause}. Reload the page to try again.")}
                    </Notice>
                }
                {match view {
                    View::Compare => html! { <Compare /> },
                    View::Inside => html! { <Inside /> },
                    View::Data => Html::default(),
                    View::Templates => html! { <Templates /> },
                    View::Results => html! { <Results /> },
                }}
                // It is always there, so that a long job goes on behind the other views.
                <div hidden={view != View::Data}><YourData /></div>
            </main>
            {footer(&bench)}
        </ContextProvider<Workbench>>
    }
}

fn masthead(bench: &Workbench) -> Html {
    let onchange = bench.on(|state, event: Event| {
        state.wish = Wish::named(&value_of(&event));
        engine::trust_gpu_again();
        let fragment = window().location().hash().unwrap_or_default();
        replace_address(&format!("?device={}{fragment}", state.wish.key()));
    });
    html! {
        <header class="masthead">
            <a class="wordmark" href="#compare">{"Utter"}</a>
            <nav aria-label="Views">
                for view in View::ALL {
                    <a href={bench.address.to(view, "")}
                        aria-current={(view == bench.address.view).then_some("page")}>{view.label()}</a>
                }
            </nav>
            <label class="device">
                <span class="quiet">{"Models run on"}</span>
                <select name="device" {onchange}>
                    for wish in Wish::ALL {
                        <option value={wish.key()} selected={wish == bench.wish}>{wish.label()}</option>
                    }
                </select>
            </label>
        </header>
    }
}

fn footer(bench: &Workbench) -> Html {
    let is_used = |topic: &Topic| bench.writers.iter().any(|writer| writer.topic == *topic);
    let credits: Vec<_> = Topic::ALL
        .into_iter()
        .filter(is_used)
        .filter_map(Topic::credit)
        .collect();
    html! {
        <footer class="credit">
            <p>
                <strong>{"Nothing that you type or open leaves this browser. "}</strong>
                {"The fact check sees values, not relations: a text that passes it is not thereby true."}
            </p>
            <p>
                {"Utter follows Jagfeld, Jenne and Vu (2018) and Poulter (2019)."}
                if !credits.is_empty() { {format!(" Its models and packs are made from {}.", credits.join(", "))} }
                {" "}<a href="NOTICE">{"Credits and licences"}</a>
            </p>
        </footer>
    }
}
