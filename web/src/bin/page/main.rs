//! The page. `app` holds the state, `view` draws it, and `runner` has the worker compute it.

mod app;
mod checks;
mod editor;
mod examples;
mod history;
mod host;
mod menus;
mod messages;
mod notice;
mod runner;
mod view;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
