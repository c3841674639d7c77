package TurbineParts {
    private import ScalarValues::Integer;
    private import SI::s;
    private import TurbineSignals::*;

    part def Controller {
        doc /* Rides out a gust, and stops the rotor if the wind stays high for five seconds. */
        attribute cutOut : Integer default 25;
        port commands : BrakePort;

        exhibit state modes {
            entry; then generating;

            state generating;
            transition first generating accept wind : Wind if wind.speed > cutOut then gusting;

            state gusting;
            transition first gusting accept wind : Wind if wind.speed <= cutOut then generating;
            transition first gusting accept after 5 [s] do send new Engage() via commands then parked;

            state parked;
            transition first parked accept Restart do send new Release() via commands then generating;
        }
    }

    part def Brake {
        doc /* A spring closes it quickly, and a pump opens it slowly. */
        port commands : ~BrakePort;

        exhibit state modes {
            entry; then open;

            state open;
            transition first open accept Engage via commands then closing;

            state closing;
            transition first closing accept after 3 [s] then holding;
            transition first closing accept Release via commands then opening;

            state holding;
            transition first holding accept Release via commands then opening;

            state opening;
            transition first opening accept after 6 [s] then open;
            // The fault: an `Engage` that comes now is lost. With the next line, the rule holds.
            // transition first opening accept Engage via commands then closing;
        }
    }
}
