package org.mockito.configuration;

/** Mockito looks for a class of this name. A project's own comes earlier on the class path, and wins. */
public final class MockitoConfiguration extends DefaultMockitoConfiguration {
    /** The cache goes by a class's name, and so would give a run the mocks of an earlier run's classes. */
    public boolean enableClassCache() {
        return false;
    }
}
