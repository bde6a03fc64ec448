package shop;

/** Only reflection leads here. */
public class Plugin {
    @Override
    public String toString() {
        return "plugin";
    }
}
