//! The timeline, which is also the pipeline as a list that can be edited.

use std::cmp::Ordering;

use irpad_engine::link::Place;
use irpad_engine::{PipelineItem, Step};
use yew::prelude::*;

use super::{checks, fold_button, small_button};
use crate::app::{App, Edit, Message, Pane};

/// A shorter pipeline is shown whole.
const MAX_UNFOLDED: usize = 6;

pub fn pane(app: &App) -> Html {
    let all = (0..app.items.len()).map(Place::Step);
    let foldable = all.clone().filter(|&place| is_foldable(app, place)).count();
    let is_folded = |place: &Place| !app.is_unfolded && is_foldable(app, *place);
    let places: Vec<Place> = [Place::Input].into_iter().chain(all).chain([Place::Result]).collect();
    let is_one_fold =
        |a: &Place, b: &Place| is_folded(a) && is_folded(b) && group_at(app, *b).is_none();
    let rows = places.chunk_by(is_one_fold).flat_map(|run| {
        let heading =
            group_at(app, run[0]).map(|name| heading(format!("group {:?}", run[0]), name));
        heading.into_iter().chain([if is_folded(&run[0]) {
            fold(app, run)
        } else {
            row(app, run[0])
        }])
    });
    let shown: Vec<Place> = places.iter().copied().filter(|place| !is_folded(place)).collect();
    html! {
        <section class="steps" aria-label="Timeline">
            <header>
                <h2>{ "Steps" }</h2>
                if foldable > 0 { { unfold_button(app) } }
                if !app.earlier_pipelines.is_empty() && app.draft.target.is_none() {
                    { small_button("Undo", app.on_edit(Edit::UndoPipeline)) }
                }
                { fold_button(app, Pane::Steps, "steps") }
            </header>
            <ol aria-label="Steps" onkeydown={keys(app, shown)}>{ for rows }</ol>
        </section>
    }
}

pub fn unfold_button(app: &App) -> Html {
    let is_unfolded = app.is_unfolded;
    let label = if is_unfolded { "Fold unchanged" } else { "Show all" };
    small_button(label, app.on(move || Message::Unfold(!is_unfolded)))
}

pub fn heading(key: String, name: &str) -> Html {
    html! { <li {key} class="group" title={name.to_owned()}>{ name }</li> }
}

/// The preset or the wrapper whose steps start here.
fn group_at(app: &App, place: Place) -> Option<&str> {
    let Place::Step(index) = place else { return None };
    app.items[index].part_of.as_ref().filter(|it| it.index == 0 && it.count > 1).map(|it| &*it.text)
}

/// What a row stands for.
fn explanation(app: &App, place: Place) -> Option<String> {
    let Place::Step(index) = place else {
        let text =
            if place == Place::Input { "The code as it was read" } else { "All steps together" };
        return Some(text.to_owned());
    };
    let text = &app.items[index].text;
    let pass = app.passes.iter().find(|pass| text.split('<').next() == Some(&pass.name))?;
    Some(format!("{text}: {}", pass.summary))
}

fn selected(app: &App) -> Place {
    match app.draft.view.place {
        Place::Step(index) if index >= app.items.len() => Place::Result,
        place => place,
    }
}

/// The step that ran at a place, unless the pipeline has been edited since.
fn step_at(app: &App, place: Place) -> Option<(usize, &Step)> {
    let outcome = app.outcome().filter(|outcome| outcome.items.as_ref() == Some(&app.items))?;
    let index = place.step(&app.items)?;
    Some((index, outcome.report.steps.get(index)?))
}

fn is_foldable(app: &App, place: Place) -> bool {
    let is_idle = |(index, step): (usize, &Step)| {
        let is_silent = app.outcome().is_some_and(|outcome| outcome.said[index].is_none());
        let observes = |group| matches!(group, "Verify" | "Analyse");
        let is_observer = app.passes.iter().any(|it| it.name == step.pass && observes(&*it.group));
        !step.changed && is_silent && !is_observer
    };
    app.items.len() > MAX_UNFOLDED
        && place != selected(app)
        && step_at(app, place).is_some_and(is_idle)
}

fn fold(app: &App, run: &[Place]) -> Html {
    let names: Vec<&str> = run.iter().filter_map(|&it| Some(&*step_at(app, it)?.1.text)).collect();
    let onclick = app.on(|| Message::Unfold(true));
    html! {
        <li key={format!("{:?}", run[0])} class="folded">
            <button tabindex="-1" title={names.join(", ")} {onclick}>
                { format!("{} unchanged", run.len()) }
            </button>
        </li>
    }
}

fn row(app: &App, place: Place) -> Html {
    let is_selected = place == selected(app);
    let compares = app.draft.target.is_some();
    let (name, facts) = match place {
        Place::Step(index) => {
            (html! { <code>{ &app.items[index].text }</code> }, step_facts(app, index))
        }
        Place::Input => {
            (html! { <b>{ if compares { "Before" } else { "Input" } }</b> }, total(app, place))
        }
        Place::Result => {
            (html! { <b>{ if compares { "After" } else { "Result" } }</b> }, total(app, place))
        }
    };
    let is_off = matches!(place, Place::Step(index) if !app.items[index].is_on);
    let class = classes!(is_selected.then_some("selected"), is_off.then_some("off"));
    html! {
        <li key={format!("{place:?}")} {class}>
            <button
                class="step"
                title={explanation(app, place)}
                aria-current={is_selected.then_some("step")}
                tabindex={if is_selected { "0" } else { "-1" }}
                onclick={app.on_look(move |view| view.place = place)}
            >
                { name }{ " " }<span class="facts">{ facts }</span>
            </button>
            if let Place::Step(index) = place { { tools(app, index, is_selected) } }
        </li>
    }
}

fn total(app: &App, place: Place) -> Html {
    let counts = app.outcome().map_or(&[][..], |outcome| &outcome.instructions);
    let count = if place == Place::Input { counts.first() } else { counts.last() };
    let words =
        |&count: &usize| format!("{count} instruction{}", if count == 1 { "" } else { "s" });
    html! {
        <>
            <span>{ count.map(words).unwrap_or_default() }</span>{ " " }
            if place == Place::Result { { checks::overall_badge(app) } }
        </>
    }
}

fn step_facts(app: &App, item: usize) -> Html {
    let (Some((index, step)), Some(outcome)) = (step_at(app, Place::Step(item)), app.outcome())
    else {
        return html! { <span>{ if app.items[item].is_on { "not run" } else { "off" } }</span> };
    };
    let [before, after] =
        [index, index + 1].map(|it| outcome.instructions.get(it).copied().unwrap_or(0));
    let change = match step {
        Step { failed: true, .. } => "failed".to_owned(),
        Step { changed: false, .. } => "unchanged".to_owned(),
        _ => growth(before, after),
    };
    let tenths = (step.milliseconds * 10.0).round() as u32;
    let time = match tenths {
        0 => "<0.1 ms".to_owned(),
        1..100 => format!("{}.{} ms", tenths / 10, tenths % 10),
        _ => format!("{} ms", tenths / 10),
    };
    html! {
        <>
            <span
                class={classes!(step.changed.then_some("changed"), step.failed.then_some("error"))}
                title={format!("From {before} to {after} instructions")}
            >{ change }</span>{ " " }
            <span>{ time }</span>{ " " }
            if let Some((kind, count)) = outcome.said[index] {
                <span class={kind.name()}>{ kind.counted(count) }</span>{ " " }
            }
            if step.changed { { checks::badge(app, index) } }
        </>
    }
}

/// Of the number of instructions.
pub fn growth(before: usize, after: usize) -> String {
    match after.cmp(&before) {
        Ordering::Greater => format!("+{}", after - before),
        Ordering::Less => format!("−{}", before - after),
        Ordering::Equal => "±0".to_owned(),
    }
}

#[derive(Clone, Copy)]
enum Tool {
    Up,
    Down,
    Switch,
    Remove,
}

fn tools(app: &App, index: usize, is_selected: bool) -> Html {
    let item = &app.items[index];
    let tool = |sign, verb: &str, edit| {
        let (items, label) = (app.items.clone(), format!("{verb} {}", item.text));
        // After a removal the next step's button is under the pointer.
        let onclick = app.link.batch_callback(move |event: MouseEvent| {
            (event.detail() < 2 || !matches!(edit, Tool::Remove))
                .then(|| edited(items.clone(), index, edit))
        });
        html! {
            <button
                aria-label={label.clone()}
                title={label}
                tabindex={if is_selected { "0" } else { "-1" }}
                disabled={!is_editable(app)}
                {onclick}
            >{ sign }</button>
        }
    };
    let switch = if item.is_on { "off" } else { "on" };
    html! {
        <span class="tools">
            { tool("↑", "Move up", Tool::Up) }
            { tool("↓", "Move down", Tool::Down) }
            { tool(switch, &format!("Switch {switch}"), Tool::Switch) }
            { tool("×", "Remove", Tool::Remove) }
        </span>
    }
}

/// While the text has an error, the list is of an older pipeline, and must not overwrite it.
fn is_editable(app: &App) -> bool {
    app.outcome().is_some_and(|outcome| outcome.items.is_some())
}

fn edited(mut items: Vec<PipelineItem>, index: usize, edit: Tool) -> Message {
    let target = match edit {
        Tool::Up => index.saturating_sub(1),
        Tool::Down => (index + 1).min(items.len() - 1),
        Tool::Switch | Tool::Remove => index,
    };
    match edit {
        Tool::Up | Tool::Down => items.swap(index, target),
        Tool::Switch => items[index].is_on ^= true,
        Tool::Remove => drop(items.remove(index)),
    }
    let place = if target < items.len() { Place::Step(target) } else { Place::Result };
    Message::Edit(Edit::Items(items, place))
}

fn keys(app: &App, shown: Vec<Place>) -> Callback<KeyboardEvent> {
    let (current, items, is_editable) = (selected(app), app.items.clone(), is_editable(app));
    let at = shown.iter().position(|&place| place == current).unwrap_or(0);
    app.link.batch_callback(move |event: KeyboardEvent| {
        let is_on_row = event.target_unchecked_into::<web_sys::Element>().class_name() == "step";
        let edit = |edit| match current {
            Place::Step(index) if is_editable => Some(edited(items.clone(), index, edit)),
            _ => None,
        };
        let message = match (event.key().as_str(), event.alt_key()) {
            ("ArrowUp", true) => edit(Tool::Up),
            ("ArrowDown", true) => edit(Tool::Down),
            ("z", false) if event.ctrl_key() || event.meta_key() => {
                Some(Message::Edit(Edit::UndoPipeline))
            }
            (" ", false) if is_on_row => edit(Tool::Switch),
            ("Delete" | "Backspace", false) => edit(Tool::Remove),
            (key, false) => {
                let place = *walk(key, &shown, at)?;
                Some(Message::look(move |view| view.place = place))
            }
            _ => return None,
        };
        event.prevent_default();
        message
    })
}

/// The row that a key leads to from the one at `at`.
pub fn walk<'a, T>(key: &str, rows: &'a [T], at: usize) -> Option<&'a T> {
    match key {
        "ArrowUp" | "ArrowLeft" => rows.get(at.saturating_sub(1)),
        "ArrowDown" | "ArrowRight" => rows.get(at + 1).or(rows.last()),
        "Home" => rows.first(),
        "End" => rows.last(),
        _ => None,
    }
}
