//! Any bytes are either refused, or printed as text that reads back as itself.

#![no_main]

use irpad_engine::{Request, run};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let mut request = Request::default();
    request.fragment = source.len().is_multiple_of(2);
    if let Some(printed) = run(source, &request, &|| 0.0).output {
        let again = run(printed.as_bytes(), &Request::default(), &|| 0.0);
        assert_eq!(again.output.as_ref(), Some(&printed), "{:?}", again.diagnostics.first());
    }
});
