package WindTurbine {
    private import BehaviorRules::Rule;
    private import TurbineParts::*;

    requirement stormSafety {
        doc /* In a high wind, the brake shall hold within ten seconds, unless the turbine may run again. */
        metadata stopsInStorm : Rule {
            whenever = "controller=gusting";
            within = "10 s";
            eventually = "brake=holding or controller=generating";
        }
    }

    part def Turbine {
        part controller : Controller;
        part brake : Brake;
        connect controller.commands to brake.commands;
        satisfy stormSafety;
    }
}
