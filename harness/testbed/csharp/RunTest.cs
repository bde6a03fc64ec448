using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

/// <summary>
/// Runs one test by the attributes of NUnit, xUnit or MSTest, several times faster than their own runners start.
/// The report is a word for the ending on its first line, then a message in NUnit's form, a NUL and a stack trace.
/// </summary>
static class RunTest
{
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance
        | BindingFlags.Static | BindingFlags.DeclaredOnly;
    static readonly string[] Tests = { "Test", "TestCase", "Fact", "Theory", "TestMethod", "DataTestMethod" };
    static readonly string[] Rows = { "TestCase", "InlineData", "DataRow" };
    static readonly string[] Before =
        { "TestFixtureSetUp", "OneTimeSetUp", "ClassInitialize", "SetUp", "TestInitialize" };
    static readonly string[] After =
        { "TearDown", "TestCleanup", "TestFixtureTearDown", "OneTimeTearDown", "ClassCleanup" };

    /// <summary>The arguments are the assembly, the class, the method and the report's path.</summary>
    static void Main(string[] arguments)
    {
        File.WriteAllText(arguments[3], "exited\n");
        File.WriteAllText(arguments[3], Run(Assembly.LoadFrom(arguments[0]).GetType(arguments[1]), arguments[2]));
        // The test may have left threads running.
        Environment.Exit(0);
    }

    static string Run(Type type, string name)
    {
        var test = Methods(type).LastOrDefault(method => method.Name == name && Marks(method, Tests).Any());
        if (test == null || type.IsAbstract)
            return "not-run\nit has no attribute of a test, or its class is abstract";
        if (Marks(test, "Ignore").Any() || Marks(test, Tests).Any(mark => Named(mark, "Skip") != null))
            return "not-run\nit is marked as ignored";
        var marks = Marks(test, Rows).ToList();
        var hasResults = marks.Any(mark => mark.NamedArguments.Any(named => named.MemberName.Contains("Result")));
        if (hasResults || (marks.Count == 0 && test.GetParameters().Length > 0)
            || (!test.IsStatic && type.GetConstructor(Type.EmptyTypes) == null))
            return "not-run\nonly its framework's own runner can supply its data";
        var rows = marks.Count == 0 ? new[] { new object[0] } : marks.Select(mark => Row(mark, test));
        var failure = rows.Select(row => Run(type, test, row)).FirstOrDefault(thrown => thrown != null);
        var kind = failure?.GetType().Name;
        if (failure == null || kind == "SuccessException")
            return "passed\n";
        if (kind == "IgnoreException" || kind.EndsWith("InconclusiveException", StringComparison.Ordinal))
            return "not-run\n" + failure.Message;
        var chain = new List<Exception>();
        for (var cause = failure; cause != null; cause = cause.InnerException)
            chain.Add(cause);
        var message = kind == "AssertionException" ? failure.Message
            : string.Join("\n  ----> ", chain.Select(cause => cause.GetType().FullName + " : " + cause.Message));
        return "failed\n" + message + "\0" + string.Join("\n", chain.Select(cause => cause.StackTrace));
    }

    /// <summary>Returns the first exception of one case, or null.</summary>
    static Exception Run(Type type, MethodInfo test, object[] row)
    {
        object fixture = null;
        var failure = Attempt(() =>
        {
            fixture = test.IsStatic && type.GetConstructor(Type.EmptyTypes) == null
                ? null : Activator.CreateInstance(type);
            Call(Methods(type), Before, fixture);
        });
        failure = failure ?? Expect(test, Attempt(() => Call(test, fixture, row)));
        var late = Attempt(() =>
        {
            Call(Methods(type).Reverse(), After, fixture);
            (fixture as IDisposable)?.Dispose();
        });
        return failure ?? late;
    }

    static Exception Expect(MethodInfo test, Exception thrown)
    {
        var mark = Marks(test, "ExpectedException").FirstOrDefault();
        if (mark == null)
            return thrown;
        var expected = mark.ConstructorArguments.Select(argument => argument.Value?.ToString()).FirstOrDefault();
        if (thrown == null)
            return new AssertionException((expected ?? "An Exception") + " was expected");
        return expected == null || expected == thrown.GetType().FullName ? null : thrown;
    }

    sealed class AssertionException : Exception
    {
        public AssertionException(string message) : base(message) { }
    }

    static Exception Attempt(Action action)
    {
        try
        {
            action();
            return null;
        }
        catch (Exception thrown)
        {
            return thrown is TargetInvocationException ? thrown.InnerException : thrown;
        }
    }

    static void Call(IEnumerable<MethodInfo> methods, string[] marks, object fixture)
    {
        foreach (var method in marks.SelectMany(mark => methods.Where(method => Marks(method, mark).Any())))
            Call(method, fixture, new object[method.GetParameters().Length]);
    }

    static void Call(MethodInfo method, object fixture, object[] arguments)
    {
        (method.Invoke(fixture, arguments) as Task)?.GetAwaiter().GetResult();
    }

    /// <summary>Those of base classes come first.</summary>
    static IEnumerable<MethodInfo> Methods(Type type)
    {
        return type == null ? new MethodInfo[0] : Methods(type.BaseType).Concat(type.GetMethods(Declared));
    }

    static IEnumerable<CustomAttributeData> Marks(MethodInfo method, params string[] names)
    {
        return method.CustomAttributes.Where(mark => names.Any(name => mark.AttributeType.Name == name + "Attribute"));
    }

    static object Named(CustomAttributeData mark, string name)
    {
        return mark.NamedArguments.Where(named => named.MemberName == name).Select(named => named.TypedValue.Value)
            .FirstOrDefault();
    }

    static object[] Row(CustomAttributeData mark, MethodInfo test)
    {
        var values = mark.ConstructorArguments.SelectMany(
            argument => argument.Value as IEnumerable<CustomAttributeTypedArgument> ?? new[] { argument });
        return values.Zip(test.GetParameters(), (value, parameter) =>
            value.Value is IConvertible && (parameter.ParameterType.IsPrimitive || parameter.ParameterType == typeof(decimal))
                ? Convert.ChangeType(value.Value, parameter.ParameterType, CultureInfo.InvariantCulture)
                : value.Value).ToArray();
    }
}
