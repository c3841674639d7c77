package TurbineSignals {
    private import ScalarValues::Integer;

    item def Wind {
        doc /* A reading of the wind's speed, in metres a second. */
        attribute speed : Integer;
        assert constraint { speed >= 0 and speed <= 40 }
    }
    item def Restart;
    item def Engage;
    item def Release;

    port def BrakePort {
        out item engage : Engage;
        out item release : Release;
    }
}
