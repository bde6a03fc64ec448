/** Its class file refers back to the target. */
class Scale {
    static int weigh(Hazards hazards) {
        return hazards.weight;
    }
}
