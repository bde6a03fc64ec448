using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

namespace Shop.Tests;

public class TestAttribute : Attribute { }

public static class Assert
{
    public static void Equal(int expected, int actual)
    {
        if (expected != actual) throw new InvalidOperationException($"expected {expected}, but was {actual}");
    }
}

/// The least that lets the real test host find, filter and run tests.
[FileExtension(".dll"), DefaultExecutorUri(Address), ExtensionUri(Address)]
public class Adapter : ITestDiscoverer, ITestExecutor
{
    const string Address = "executor://shop";

    static IEnumerable<(TestCase Case, MethodInfo Method)> All(string source) =>
        from type in typeof(Adapter).Assembly.GetTypes()
        from method in type.GetMethods()
        where method.IsDefined(typeof(TestAttribute))
        select (new TestCase($"{type.FullName}.{method.Name}", new Uri(Address), source), method);

    public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink)
    {
        foreach (var test in sources.SelectMany(All)) sink.SendTestCase(test.Case);
    }

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        var filter = context.GetTestCaseFilter(["FullyQualifiedName"], _ => TestCaseProperties.FullyQualifiedName);
        foreach (var (test, method) in sources.SelectMany(All))
        {
            if (filter?.MatchTestCase(test, _ => test.FullyQualifiedName) == false) continue;
            var result = new TestResult(test) { Outcome = TestOutcome.Passed };
            try
            {
                method.Invoke(Activator.CreateInstance(method.DeclaringType), null);
            }
            catch (TargetInvocationException thrown)
            {
                result.Outcome = TestOutcome.Failed;
                result.ErrorMessage = $"{thrown.InnerException.GetType()} : {thrown.InnerException.Message}";
                result.ErrorStackTrace = thrown.InnerException.StackTrace;
            }
            handle.RecordResult(result);
        }
    }

    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) =>
        throw new NotSupportedException("only an editor runs tests so");

    public void Cancel() { }
}
