//! The reports of `dotnet test`, in the TRX format.

use std::collections::HashMap;

use super::{failure, text_of};
use crate::Ending;

/// Each case with the id of its test, `Namespace.Class#Method`. Cases end in any order, so they are
/// sorted by name.
pub(super) fn cases(report: &str) -> Vec<(String, Ending)> {
    let Ok(document) = roxmltree::Document::parse(report) else {
        return Vec::new();
    };
    let named = |name| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(name))
    };
    let ids: HashMap<_, _> = named("TestMethod")
        .filter_map(|method| {
            // Old versions put the assembly after the class, and NUnit the arguments after the method.
            let class = method.attribute("className")?.split([',', '(']).next()?;
            let name = method
                .attribute("name")?
                .split(['(', '<'])
                .next()?
                .rsplit('.')
                .next()?;
            Some((method.parent()?.attribute("id")?, format!("{class}#{name}")))
        })
        .collect();
    let mut results = Vec::from_iter(named("UnitTestResult"));
    results.sort_by_key(|result| result.attribute("testName"));
    let case = |result: roxmltree::Node| {
        let ending = match result.attribute("outcome")? {
            "Passed" => Ending::Passed,
            "Failed" | "Error" => Ending::Failed(failure(
                text_of(result, "Message"),
                text_of(result, "StackTrace"),
            )),
            "Timeout" => Ending::Hung,
            _ => Ending::NotRun("`dotnet test` skips it".to_owned()),
        };
        Some((ids.get(result.attribute("testId")?)?.clone(), ending))
    };
    results.into_iter().filter_map(case).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_belongs_to_its_method() {
        let report = "\u{feff}<TestRun xmlns='http://microsoft.com/schemas/VisualStudio/TeamTest/2010'><Results>
            <UnitTestResult testId='2' testName='Total(2.5)' outcome='Failed'><Output><ErrorInfo>
            <Message>System.OverflowException : Too many.</Message>
            <StackTrace>   at Shop.Cart.Add(Int32 n) in /a b/Cart.cs:line 7\r\n   at Shop.CartTests.Total(Int32 n) in /a b/CartTests.cs:line 21</StackTrace>
            </ErrorInfo></Output></UnitTestResult></Results><TestDefinitions>
            <UnitTest id='2'><TestMethod className='Shop.CartTests' name='Total(2.5)'/></UnitTest>
            </TestDefinitions></TestRun>";
        let [(id, Ending::Failed(failure))] = &cases(report)[..] else {
            panic!("the report has one failure");
        };
        assert_eq!(id, "Shop.CartTests#Total");
        assert_eq!(failure.to_string(), "System.OverflowException: Too many.");
        let frames = Vec::from_iter(failure.frames.iter().map(|it| (&*it.file, it.line)));
        assert_eq!(frames, [("/a b/Cart.cs", 7), ("/a b/CartTests.cs", 21)]);
    }
}
