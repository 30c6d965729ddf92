fn main() {
    console_error_panic_hook::set_once();
    yew::Renderer::<utter_web::page::App>::new().render();
}
