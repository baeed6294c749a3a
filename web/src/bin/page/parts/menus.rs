//! The toolbar's menus. They are popovers, so the browser handles Escape, focus and dismissal, and
//! `web/ts/menus.ts` adds the arrow keys.

use irpad_engine::PassInfo;
use tiny_sort::stable::sort_by_key;
use yew::prelude::*;

use super::typed;
use crate::app::{App, Edit, Message, Navigation, SHORTCUTS};
use crate::examples;

pub fn examples(app: &App) -> Html {
    let mut entries = examples::all(&app.passes).enumerate().filter_map(|(index, example)| {
        let rank = rank(&app.search, example.title, &[example.summary])?;
        let entry = html! {
            <button popovertarget="examples" onclick={app.on(move || Message::OpenExample(index))}>
                <strong>{ example.title }</strong>
                <span>{ example.summary }</span>
            </button>
        };
        Some((rank, example.group, entry))
    });
    menu(app, "examples", "Examples", &mut entries)
}

pub fn recent(app: &App) -> Html {
    let mut entries = app.recent.iter().flatten().filter_map(|recent| {
        let on = |navigation: fn(String) -> Navigation| {
            let key = recent.key.clone();
            app.on(move || Message::Navigate(navigation(key.clone())))
        };
        let (open, kind): (fn(_) -> _, _) =
            if recent.is_log { (Navigation::OpenLog, "A log, ") } else { (Navigation::OpenDraft, "") };
        let entry = html! {
            <>
                <button popovertarget="recent" onclick={on(open)}>
                    <strong>{ &recent.label }</strong>
                    <span>{ kind }{ &recent.when }</span>
                </button>
                <button aria-label={format!("Delete {}", recent.label)} onclick={on(Navigation::Delete)}>
                    { "Delete" }
                </button>
            </>
        };
        Some((rank(&app.search, &recent.label, &[])?, "Kept in this browser", entry))
    });
    menu(app, "recent", "Recent", &mut entries)
}

pub fn passes(app: &App) -> Html {
    let mut entries = app.passes.iter().filter_map(|pass| {
        let options = pass.options.iter().flat_map(|option| [&option.name, &option.summary]);
        let texts = [&pass.summary].into_iter().chain(&pass.aliases).chain(options);
        let texts = texts.chain(pass.examples.iter().map(|example| &example.summary));
        let rank = rank(&app.search, &pass.name, &texts.map(String::as_str).collect::<Vec<_>>())?;
        Some((rank, pass.group.as_str(), pass_entry(app, pass)))
    });
    menu(app, "passes", "Add pass", &mut entries)
}

fn pass_entry(app: &App, pass: &PassInfo) -> Html {
    let add = |option: Option<&str>| {
        let step = match option {
            Some(option) => format!("{}<{}>", pass.name, option.replace("=N", "=100")),
            None => pass.name.clone(),
        };
        app.on_edit(Edit::AddPass(step))
    };
    let options = pass.options.iter().map(|option| {
        html! {
            <button class="option" popovertarget="passes" onclick={add(Some(&option.name))}>
                <code>{ format!("<{}>", option.name) }</code>
                <span>{ &option.summary }</span>
            </button>
        }
    });
    let needed = pass.options.first().filter(|_| pass.needs_option).map(|it| it.name.as_str());
    let title =
        if pass.steps.is_empty() { format!("From {}", pass.origin) } else { pass.steps.join(", ") };
    html! {
        <>
            <button popovertarget="passes" {title} onclick={add(needed)}>
                <strong><code>{ &pass.name }</code></strong>
                <span>{ &pass.summary }</span>
            </button>
            { for options }
        </>
    }
}

/// A component without properties is drawn only once.
#[component]
pub fn Shortcuts() -> Html {
    let section = |(heading, keys): (&str, &[(&str, &str)])| {
        let rows = keys
            .iter()
            .map(|&(key, effect)| html! { <><dt><kbd>{ key }</kbd></dt><dd>{ effect }</dd></> });
        html! { <><h2>{ heading }</h2><dl>{ for rows }</dl></> }
    };
    let label = "Keyboard shortcuts";
    html! {
        <>
            <button popovertarget="shortcuts" aria-label={label} title={format!("{label} (F1)")}>
                { "?" }
            </button>
            <div
                id="shortcuts"
                class="menu"
                popover="auto"
                role="dialog"
                aria-label={label}
                tabindex="0"
            >
                { for SHORTCUTS.map(section) }
                <p>
                    { "On macOS, ⌘ stands for Ctrl. For all else, see the " }
                    <a href="manual/" target="_blank">{ "manual" }</a>{ "." }
                </p>
            </div>
        </>
    }
}

/// Lower is better; `None` if a word of the search is nowhere.
fn rank(search: &str, name: &str, texts: &[&str]) -> Option<u8> {
    let (search, name) = (search.trim().to_ascii_lowercase(), name.to_ascii_lowercase());
    if name.contains(&search) {
        return Some(u8::from(!name.starts_with(&search)));
    }
    let all = name + " " + &texts.join(" ").to_ascii_lowercase();
    // The earlier a description has the words, the more it is about them.
    let phrase = texts.iter().take(3).position(|text| text.to_ascii_lowercase().contains(&search));
    search.split(' ').all(|word| all.contains(word)).then_some(2 + phrase.unwrap_or(3) as u8)
}

/// Entries stand under their groups' headings, or by rank during a search.
fn menu(
    app: &App,
    id: &'static str,
    label: &'static str,
    entries: &mut dyn Iterator<Item = (u8, &str, Html)>,
) -> Html {
    // They are most of the page, which is drawn twice for each keystroke.
    let mut entries = if app.open_menu == Some(id) { entries.collect() } else { Vec::new() };
    let is_searching = !app.search.trim().is_empty();
    if is_searching {
        sort_by_key(&mut entries, |entry| entry.0);
    }
    let groups = entries.chunk_by(|a, b| is_searching || a.1 == b.1).map(|group| {
        html! {
            <>
                if !is_searching { <h2>{ group[0].1 }</h2> }
                <ul>{ for group.iter().map(|entry| html! { <li>{ entry.2.clone() }</li> }) }</ul>
            </>
        }
    });
    let onclick = app.on(move || match id {
        "recent" => Message::Navigate(Navigation::ListRecent),
        _ => Message::OpenMenu(id),
    });
    html! {
        <>
            <button class="opener" popovertarget={id} {onclick}>{ label }</button>
            <div {id} class="menu" popover="auto" role="dialog" aria-label={label}>
                <input
                    type="search"
                    autofocus=true
                    autocomplete="off"
                    spellcheck="false"
                    placeholder="Search"
                    aria-label={format!("Search {id}")}
                    value={app.search.clone()}
                    oninput={app.link.callback(|event| Message::Search(typed(&event)))}
                />
                <div>{ for groups }</div>
                if entries.is_empty() { <p>{ if is_searching { "Nothing matches." } else { "Nothing is here yet." } }</p> }
            </div>
        </>
    }
}
