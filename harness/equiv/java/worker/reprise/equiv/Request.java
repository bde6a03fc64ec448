package reprise.equiv;

import java.util.List;

/** All that Reprise may ask. {@code messages.rs} has the same types, and says what each is for. */
sealed interface Request {
    /** What kind of subject code a request runs, which decides its bounds. */
    enum Mode { NONE, TRYING, ADMITTING, JUDGING, FUZZING, SEARCHING }

    enum Relation { SUBTYPES, MAKERS, FACTORIES, UTILITIES, NAMES }

    /** The answer; null if there is none. */
    Object serve(Worker worker) throws Exception;

    default Mode mode() {
        return Mode.NONE;
    }

    record Describe(String type) implements Request {
        @Override public Object serve(Worker worker) throws Exception { return Catalogue.describe(type); }
    }

    record LookUp(Relation relation, String type, String studied) implements Request {
        @Override public Mode mode() { return relation == Relation.NAMES ? Mode.TRYING : Mode.NONE; }
        @Override public Object serve(Worker worker) throws Exception { return worker.lookUp(this); }
    }

    record ClassFile(String type) implements Request {
        @Override public Object serve(Worker worker) throws Exception { return Library.classFile(type); }
    }

    record Compile(String folder, String[] sources) implements Request {
        @Override public Object serve(Worker worker) throws Exception { return worker.javac().compile(this); }
    }

    record Begin(String studied) implements Request {
        @Override public Object serve(Worker worker) throws Exception {
            worker.begin(Catalogue.load(studied));
            return null;
        }
    }

    record Define(Op.Definition[] ops, Constant[] constants) implements Request {
        @Override public Object serve(Worker worker) {
            worker.machine.define(this);
            return null;
        }
    }

    record Ignore(String[] observers) implements Request {
        @Override public Object serve(Worker worker) {
            worker.machine.snapshot.ignore(List.of(observers));
            return null;
        }
    }

    record Target(Program program, boolean hasReceiver) implements Request {
        @Override public Object serve(Worker worker) {
            worker.referee.target = program;
            worker.byFields.hasReceiver = hasReceiver;
            return null;
        }
    }

    record Draft(Program[] drafts, boolean survey) implements Request {
        @Override public Mode mode() { return Mode.TRYING; }
        @Override public Object serve(Worker worker) { return Drafts.serve(worker.machine, this); }
    }

    record Print(Program[] makers) implements Request {
        @Override public Mode mode() { return Mode.TRYING; }
        @Override public Object serve(Worker worker) { return worker.explorer.print(makers); }
    }

    record Calibrate(Scenario.Plan[] scenarios, boolean areSteady) implements Request {
        @Override public Mode mode() { return Mode.TRYING; }
        @Override public Object serve(Worker worker) { return Calibration.serve(worker.machine, worker.referee.target, this); }
    }

    record Admit(Scenario.Plan[] scenarios) implements Request {
        @Override public Mode mode() { return Mode.ADMITTING; }
        @Override public Object serve(Worker worker) { return worker.referee.admit(Scenario.of(scenarios)); }
    }

    record Compare(Program[] programs, int[] scenarios) implements Request {
        @Override public Mode mode() { return Mode.JUDGING; }
        @Override public Object serve(Worker worker) { return worker.referee.compare(programs, scenarios); }
    }

    record Outcomes(Program program, int[] scenarios) implements Request {
        @Override public Mode mode() { return Mode.JUDGING; }
        @Override public Object serve(Worker worker) { return worker.referee.outcomes(program, scenarios); }
    }

    record Agreement(Program program, int[] scenarios) implements Request {
        @Override public Mode mode() { return Mode.JUDGING; }
        @Override public Object serve(Worker worker) { return worker.referee.agreement(program, scenarios); }
    }

    record Read(Program[] programs, int[] scenarios) implements Request {
        @Override public Mode mode() { return Mode.SEARCHING; }
        @Override public Object serve(Worker worker) { return Readings.serve(worker.machine, this); }
    }

    record Explain(Program program, int scenario, String[] names, boolean returnsValue) implements Request {
        @Override public Mode mode() { return Mode.JUDGING; }
        @Override public Object serve(Worker worker) { return worker.referee.explain(this); }
    }

    record Observe(Program[] programs, int[] scenarios, boolean repeat) implements Request {
        @Override public Mode mode() { return Mode.SEARCHING; }
        @Override public Object serve(Worker worker) { return worker.evaluator.observe(programs, scenarios, repeat); }
    }

    record Probe(Program[] programs, int[] scenarios, boolean needsValue) implements Request {
        @Override public Mode mode() { return Mode.SEARCHING; }
        @Override public Object serve(Worker worker) { return worker.evaluator.probe(programs, scenarios, needsValue); }
    }

    record Distance(Program[] programs, int[] scenarios, boolean graded) implements Request {
        @Override public Mode mode() { return Mode.SEARCHING; }
        @Override public Object serve(Worker worker) { return worker.evaluator.distance(programs, scenarios, graded); }
    }

    record FieldDistances(Program[] programs, int[] scenarios) implements Request {
        @Override public Mode mode() { return Mode.SEARCHING; }
        @Override public Object serve(Worker worker) throws Exception { return worker.byFields.distances(programs, scenarios); }
    }

    record Separations(Program program, Scenario.Plan[] scenarios) implements Request {
        @Override public Mode mode() { return Mode.FUZZING; }
        @Override public Object serve(Worker worker) throws Exception { return worker.byFields.separations(program, scenarios); }
    }

    record Explore(Scenario.Plan[] scenarios, Explorer.Entrant[] rivals, Explorer.Quest quest) implements Request {
        @Override public Mode mode() { return Mode.FUZZING; }
        @Override public Object serve(Worker worker) { return worker.explorer.explore(this); }
    }

    record ForgetRivals() implements Request {
        @Override public Object serve(Worker worker) {
            worker.explorer.forgetRivals();
            return null;
        }
    }

    record Branches() implements Request {
        @Override public Object serve(Worker worker) { return worker.explorer.branches(); }
    }
}
