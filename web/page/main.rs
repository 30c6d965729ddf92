//! The workbench. Templates and `rules` run here; models and files go to workers.

mod address;
mod app;
mod engine;
mod facts;
mod hooks;
mod state;
mod topic;
mod views;
mod widgets;
mod writer;

fn main() {
    console_error_panic_hook::set_once();
    yew::platform::spawn_local(async {
        let site = engine::manifest().await.map(utter_web::parts::Same::new);
        yew::Renderer::<app::App>::with_props(app::Props { site }).render();
    });
}
