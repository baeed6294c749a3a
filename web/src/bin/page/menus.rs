//! The toolbar's two menus. They are popovers, so the browser handles Escape, focus and dismissal.

use irpad_engine::PassInfo;
use irpad_web::pipeline;
use yew::html::Scope;
use yew::prelude::*;

use crate::app::{App, Message};
use crate::examples::EXAMPLES;

pub fn examples(link: &Scope<App>) -> Html {
    let entries = EXAMPLES.iter().map(|example| {
        let onclick = link.callback(move |_| Message::OpenExample(example));
        html! {
            <li>
                <button popovertarget="examples" {onclick}>
                    <strong>{ example.title }</strong>
                    <span>{ example.summary }</span>
                </button>
            </li>
        }
    });
    menu("examples", "Examples", entries.collect())
}

pub fn passes(passes: &[PassInfo], current_pipeline: &str, link: &Scope<App>) -> Html {
    let add = |pass: &str| {
        let extended = pipeline::add(current_pipeline, pass);
        link.callback(move |_| Message::PipelineEdited(extended.clone()))
    };
    let entries = passes.iter().map(|pass| {
        let options = pass.options.iter().map(|option| {
            let text = format!("{}<{}>", pass.name, option.name);
            html! {
                <button class="option" popovertarget="passes" onclick={add(&text)}>
                    <code>{ format!("<{}>", option.name) }</code>
                    <span>{ &option.summary }</span>
                </button>
            }
        });
        html! {
            <li>
                <button popovertarget="passes" title={pass.origin.clone()} onclick={add(&pass.name)}>
                    <strong><code>{ &pass.name }</code></strong>
                    <span>{ &pass.summary }</span>
                </button>
                { for options }
            </li>
        }
    });
    menu("passes", "Add pass", entries.collect())
}

fn menu(id: &'static str, label: &'static str, entries: Vec<Html>) -> Html {
    html! {
        <>
            <button class="opener" popovertarget={id} disabled={entries.is_empty()}>{ label }</button>
            <ul {id} class="menu" popover="auto" aria-label={label}>{ for entries }</ul>
        </>
    }
}
