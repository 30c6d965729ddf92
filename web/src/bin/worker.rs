use yew_agent::Registrable;

fn main() {
    console_error_panic_hook::set_once();
    utter_web::inference::Inference::registrar().register();
}
