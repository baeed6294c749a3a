//! The page. `app` holds the state, `parts` draws it, and `runner` has workers compute it.

mod app;
mod desk;
mod examples;
mod history;
mod host;
mod parts;
mod runner;
mod store;

fn main() {
    yew::Renderer::<app::App>::with_root(host::page_root()).render();
}
