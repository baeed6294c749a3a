//! The form that runs a function, and what the runs did.

use irpad_engine::link::Trial;
use irpad_engine::timeline::FunctionInfo;
use irpad_web::account::Account;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::typed;
use crate::app::{App, Message};

pub fn panel(app: &App) -> Html {
    let functions = app.outcome().map_or(&[][..], |outcome| &outcome.functions);
    let Some(function) = app.draft.view.trial.function(functions) else {
        return html! { <p class="run detail">{ "There is no function to run." }</p> };
    };
    html! {
        <div class="run" tabindex="-1">
            { form(app, functions, function) }
            <div role="status" aria-label="Run">
                if !app.runs.accounts().is_empty() { { results(app, app.runs.accounts()) } }
            </div>
        </div>
    }
}

fn form(app: &App, functions: &[FunctionInfo], function: &FunctionInfo) -> Html {
    let trial = &app.draft.view.trial;
    let options = functions.iter().map(|it| {
        let selected = it.name == function.name;
        html! { <option value={it.name.clone()} {selected}>{ &it.name }</option> }
    });
    let onchange = app.link.callback(|event: Event| {
        let function = Some(event.target_unchecked_into::<HtmlSelectElement>().value());
        Message::look(|view| {
            view.trial = Trial { function, width: view.trial.width, ..Trial::default() }
        })
    });
    let arguments = function.parameters.iter().enumerate().map(|(index, parameter)| {
        let value = trial.arguments.get(index).map_or("", String::as_str);
        field(app, &parameter.text, value, &parameter.example, move |trial, text| {
            trial.arguments.resize(trial.arguments.len().max(index + 1), String::new());
            trial.arguments[index] = text;
        })
    });
    let sizes = [
        field(app, "Global size", &trial.global_size, "1", |it, text| it.global_size = text),
        field(app, "Local size", &trial.local_size, "one group", |it, text| it.local_size = text),
    ];
    let onsubmit = app.link.callback(|event: SubmitEvent| {
        event.prevent_default();
        Message::Run
    });
    html! {
        <form {onsubmit}>
            <span class="launch">
                <select aria-label="Function to run" {onchange}>{ for options }</select>
                <button class="primary">{ "Run" }</button>
            </span>
            if trial.input.is_empty() {
                { for arguments }
                if function.is_kernel { { for sizes } }
            } else {
                { whole_input(app, &trial.input) }
            }
        </form>
    }
}

/// A counterexample that needs more than arguments. Without its text, the plain form comes back.
fn whole_input(app: &App, text: &str) -> Html {
    let oninput = app.link.callback(|event| {
        let text = typed(&event);
        Message::look(move |view| view.trial.input = text)
    });
    let rows = text.lines().count().clamp(2, 8).to_string();
    html! {
        <label>
            <span>{ "Arguments, memory and calls" }</span>
            <textarea value={text.to_owned()} {rows} wrap="off" spellcheck="false" {oninput} />
        </label>
    }
}

/// An empty field shows its default, and takes a buffer as its text when it is entered.
fn field(
    app: &App,
    label: &str,
    value: &str,
    default: &str,
    set: impl Fn(&mut Trial, String) + Copy + 'static,
) -> Html {
    let oninput = app.link.callback(move |event| {
        let text = typed(&event);
        Message::look(move |view| set(&mut view.trial, text))
    });
    let start = (value.is_empty() && default.starts_with('[')).then(|| default.to_owned());
    let onfocus = app.link.batch_callback(move |event: FocusEvent| {
        let (text, field) = (start.clone()?, event.target_unchecked_into::<HtmlInputElement>());
        // Selected, so that typing replaces it as it would a placeholder.
        field.set_value(&text);
        field.select();
        Some(Message::look(move |view| set(&mut view.trial, text)))
    });
    html! {
        <label>
            <code>{ label }</code>
            <input
                value={value.to_owned()}
                placeholder={default.to_owned()}
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                {oninput}
                {onfocus}
            />
        </label>
    }
}

fn results(app: &App, runs: &[Account]) -> Html {
    let inputs = app.inputs_of_runs().map(|input| input.unwrap_or(0));
    let endings = runs.iter().zip(inputs).map(|(run, input)| {
        let place = run.line.map(|line| {
            let onclick = app.on(move || Message::GoToLine { input, line });
            html! { <>{ " " }<button class="position" {onclick}>{ "line " }{ line }</button></> }
        });
        let class = classes!(run.is_fault.then_some("error"));
        html! { <span {class}>{ &run.ending }{ for place }</span> }
    });
    let texts = |name: &str, text: &dyn Fn(&Account) -> String| {
        let texts: Vec<String> = runs.iter().map(text).collect();
        let differs = texts.iter().any(|text| *text != texts[0]);
        let is_needed = texts.iter().any(|text| !text.is_empty());
        is_needed.then(|| row(name, differs, texts.into_iter().map(Html::from).collect()))
    };
    let names = runs.iter().map(|run| &run.buffers).max_by_key(|buffers| buffers.len());
    let buffers = names.into_iter().flatten().enumerate().filter_map(|(index, buffer)| {
        texts(&buffer.name, &|run| {
            run.buffers.get(index).map(|it| it.contents.clone()).unwrap_or_default()
        })
    });
    let ends_otherwise = runs.iter().any(|run| run.ending != runs[0].ending);
    html! {
        <table aria-label="Results">
            if runs.len() == 2 {
                <thead>
                    <tr><td /><th scope="col">{ "Before" }</th><th scope="col">{ "After" }</th></tr>
                </thead>
            }
            <tbody>
                { row("Result", ends_otherwise, endings.collect()) }
                { for texts("Printed", &|run| run.printed.clone()) }
                { for buffers }
                { for texts("Warnings", &|run| run.warnings.join("\n")) }
            </tbody>
        </table>
    }
}

fn row(name: &str, differs: bool, cells: Vec<Html>) -> Html {
    html! {
        <tr>
            <th scope="row">{ name }if differs { <span class="warning">{ " ≠" }</span> }</th>
            { for cells.into_iter().map(|cell| html! { <td>{ cell }</td> }) }
        </tr>
    }
}
