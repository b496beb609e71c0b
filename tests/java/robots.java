// The tests' robot programs. The variable ROBOT says which one starts.
package frc.robot;

import com.ctre.phoenix6.configs.jni.ConfigJNI;
import com.ctre.phoenix6.controls.jni.ControlJNI;
import com.ctre.phoenix6.hardware.jni.HardwareJNI;
import com.ctre.phoenix6.jni.*;
import com.ctre.phoenix6.swerve.SwerveDrivetrain;
import com.ctre.phoenix6.swerve.jni.SwerveJNI;
import com.revrobotics.jni.CANSparkJNI;
import com.revrobotics.spark.*;
import edu.wpi.first.standin.*;
import java.nio.file.*;
import java.util.*;

public class Main {
  public static void main(String... arguments) {
    RobotBase.startRobot(() -> switch (System.getenv().getOrDefault("ROBOT", "Tank")) {
      case "KitBot" -> new KitBot();
      case "Threads" -> new Threads();
      case "Faulty" -> new Faulty();
      case "OwnSimulation" -> new OwnSimulation();
      case "Vendors" -> new Vendors();
      case "Swerve" -> new Swerve();
      default -> new Tank();
    });
  }

  static void report(Object... values) { System.out.println("REPORT " + Arrays.deepToString(values)); }

  /** The tests pass the numbers that a vendor's own classes would know. */
  static int number(String name) { return Integer.parseInt(System.getenv(name)); }
}

public class Constants { static final double kWheelDiameterMeters = 0.1524; }

public class Tank extends TimedRobot {
  final PWMMotorController m_leftMotor = new PWMMotorController(0);
  final PWMMotorController m_rightMotor =
      new PWMMotorController(1);
  final Encoder m_leftEncoder = new Encoder(0, 1, false);
  final Encoder m_rightEncoder = new Encoder(2, 3, true);
  final PWMMotorController m_intakeRoller = new PWMMotorController(5);
  final ADXRS450_Gyro m_gyro = new ADXRS450_Gyro();
  final Odometry m_odometry = new Odometry();
  double goal;

  static Topic chooser(String key) { return NetworkTableInstance.getDefault().getEntry("/SmartDashboard/Auto/" + key); }

  Tank() {
    m_leftEncoder.setDistancePerPulse(Math.PI * Constants.kWheelDiameterMeters / 2048);
    m_rightEncoder.setDistancePerPulse(Math.PI * Constants.kWheelDiameterMeters / 2048);
    chooser(".type").put("string", "String Chooser");
    chooser("options").put("string[]", new String[] {"near", "far \"é\""});
  }

  void drive(double forward, double turn) {
    m_leftMotor.set(Math.max(-1, Math.min(1, forward - turn)));
    m_rightMotor.set(-Math.max(-1, Math.min(1, forward + turn)));
  }

  public void autonomousInit() {
    goal = chooser("selected").getString("near").equals("near") ? 1 : 2;
    m_odometry.resetPose(new Pose2d(2, 4, new Rotation2d(0)));
  }

  public void autonomousPeriodic() {
    double forward = Math.min(goal - m_leftEncoder.getDistance(), 0.5) - 0.2 * m_leftEncoder.getRate();
    drive(forward, 0.02 * (m_gyro.getAngle() + 20));
  }

  public void teleopPeriodic() {
    drive(-DriverStation.getStickAxis(0, 1), -DriverStation.getStickAxis(0, 4));
  }

  public void robotPeriodic() {
    var wheels = new DifferentialDriveWheelPositions(m_leftEncoder.getDistance(), m_rightEncoder.getDistance());
    m_odometry.update(m_gyro.getRotation2d(), wheels);
    chooser("active").put("string", chooser("selected").getString("near"));
  }
}

/** Its routine spins the launcher up for 3 s, and then shoots its preloads from where it stands. */
public class KitBot extends Tank {
  final PWMMotorController m_launcher = new PWMMotorController(6);
  final PWMMotorController m_feeder = new PWMMotorController(7);
  int loops;

  KitBot() { chooser("options").put("string[]", new String[] {"far \"é\""}); }

  public void autonomousInit() {}

  public void autonomousPeriodic() {
    loops++;
    m_launcher.set(loops < 350 ? 9.5 / RobotController.getBatteryVoltage() : 0);
    m_feeder.set(150 < loops && loops < 350 ? 0.75 : 0);
  }
}

public class Threads extends Tank {
  final List<Long> ticks = new ArrayList<>(), naps = new ArrayList<>();

  void nap(long milliseconds) {
    try {
      Thread.sleep(milliseconds);
    } catch (InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }

  public void autonomousInit() {
    long start = RobotController.getFPGATime(), date = System.currentTimeMillis(), nanoseconds = System.nanoTime();
    Notifier notifier = new Notifier(7000, () -> ticks.add(RobotController.getFPGATime() - start));
    Thread thread = new Thread(() -> {
      for (int turn = 0; turn < 3; turn++) {
        nap(11);
        naps.add(RobotController.getFPGATime() - start);
      }
      drive(0.5, 0);
    });
    thread.start();
    try {
      nap(22);
      notifier.close();
      thread.join();
      Main.report(ticks, naps, date - start / 1000, (System.nanoTime() - nanoseconds) / 1000);
      while (m_leftEncoder.getDistance() < 0.5) {}
      Main.report(m_leftEncoder.getDistance(), Math.random(), Files.readString(Path.of("src/main/deploy/speed.txt")));
      Files.writeString(Path.of("written.txt"), "by the robot");
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
  }
}

public class Faulty extends Tank {
  public void autonomousPeriodic() {
    m_leftEncoder.setDistancePerPulse(List.of(1).get(1));
  }

  public void teleopPeriodic() {
    System.out.println("stuck in " + ProcessHandle.current().pid());
    while (goal == 0) { Thread.onSpinWait(); }
  }
}

public class OwnSimulation extends Tank {
  final Encoder spare = new Encoder(6, 7, false);
  final DutyCycleEncoder arm = new DutyCycleEncoder(8), wrist = new DutyCycleEncoder(9);
  final List<EncoderSim> simulations = List.of(new EncoderSim(m_leftEncoder), new EncoderSim(spare));

  public void simulationPeriodic() {
    simulations.forEach(each -> each.setDistance(99));
    m_leftEncoder.reset();
  }

  public void teleopPeriodic() {
    drive(0.5, 0);
    Main.report(isReal(), m_leftEncoder.getDistance(), spare.getDistance(), arm.get(), wrist.get());
  }
}

public class Vendors extends TimedRobot {
  final SparkBase spark = new SparkBase(3);
  final SparkRelativeEncoder encoder = new SparkRelativeEncoder(spark);
  final SparkRelativeEncoder unmodelled = new SparkRelativeEncoder(new SparkBase(9));
  final Object device = new com.ctre.phoenix6.hardware.ParentDevice();
  final int talon = HardwareJNI.getDeviceHash(4, "talon fx", "");
  final StatusSignalJNI position = new StatusSignalJNI();

  Vendors() {
    CANSparkJNI.c_Spark_Configure(spark.sparkHandle, System.getenv("FLATTENED"), true, false);
    CANSparkJNI.c_Spark_SetEncoderPosition(spark.sparkHandle, 1);
    ConfigJNI config = new ConfigJNI();
    config.serializedString = ConfigJNI.Serializedouble(Main.number("SLOT0_K_P"), 1.5);
    int status = config.SetConfigs("", talon, 0.1, true, false) + config.GetConfigs("", talon, 0.1);
    position.deviceHash = talon;
    position.spn = Main.number("PRO_POS_AND_VEL_POSITION");
    status += position.JNI_SetUpdateFrequency(10, 0.1) + SignalLoggerJNI.JNI_StartLogger();
    double gain = ConfigJNI.Deserializedouble(Main.number("SLOT0_K_P"), config.serializedString);
    Main.report(status, gain, RobotController.getFPGATime(), '"' + position.JNI_GetUnits() + '"');
    StatusSignalJNI[] all = {position};
    StatusSignalJNI.JNI_WaitForAll("", 1, all);
    double first = position.swtimeStampSeconds;
    Main.report(StatusSignalJNI.JNI_WaitForAll("", 1, all), position.swtimeStampSeconds - first);
  }

  public void autonomousPeriodic() {
    CANSparkJNI.c_Spark_SetpointCommand(spark.sparkHandle, 3, 3, 0, 0, 0);
    ControlJNI.JNI_RequestControlPositionVoltage("", talon, 100, 5, 0, true, 0, 0, false, false, false, false, false, false);
    Main.report(position.JNI_RefreshSignal(0), position.value, encoder.getPosition(), unmodelled.getPosition());
  }
}

public class Swerve extends TimedRobot {
  final SwerveDrivetrain drivetrain;
  final SwerveJNI telemetry = new SwerveJNI();
  int simulations;

  Swerve() {
    long modules = SwerveJNI.JNI_CreateModuleConstantsArr(4);
    for (int at = 0; at < 4; at++) {
      double x = at < 2 ? 0.3 : -0.3, y = at % 2 == 0 ? 0.3 : -0.3;
      SwerveJNI.JNI_SetModuleConstants(
          modules, at, 11 + at, 1 + at, 21 + at, 0, x, y, false, false, false, 6.75, 12.8, 0, 0.05,
          0, 0, 120, 4.6, 0, 0, 2, 0.01, 0.01, 0.2, 0.2);
    }
    drivetrain = new SwerveDrivetrain(SwerveJNI.JNI_CreateDrivetrainConstants("", 20), modules);
    for (int at = 0; at < 4; at++) {
      ConfigJNI config = new ConfigJNI();
      config.serializedString = ConfigJNI.Serializedouble(Main.number("SLOT0_K_P"), 50)
          + ConfigJNI.Serializedouble(Main.number("CONFIG_SENSOR_TO_MECHANISM_RATIO"), 12.8)
          + ConfigJNI.Serializeboolean(Main.number("CONFIG_CONTINUOUS_WRAP"), true);
      config.SetConfigs("", HardwareJNI.getDeviceHash(11 + at, "talon fx", ""), 0.1, true, false);
    }
    telemetry.JNI_RegisterTelemetry(drivetrain.id, () -> {});
    startSimThread();
  }

  private void startSimThread() {
    new Notifier(4000, () -> drivetrain.updateSimState(0.004, 12 + 0 * simulations++));
  }

  public void autonomousInit() {
    drivetrain.resetPose(new Pose2d(3, 3, new Rotation2d(0)));
    SwerveJNI.JNI_SetControl_ApplyRobotSpeeds(drivetrain.id, 1, 1, 0, new double[0], new double[0], 0, 0, 0, 1, true);
  }

  public void teleopPeriodic() {
    SwerveJNI jni = drivetrain.jni;
    jni.JNI_SetControl(drivetrain.id, () -> {
      jni.moduleApplyParams.state.angle = -0.5;
      jni.moduleApplyParams.steerRequest = 1;
      jni.moduleApplyParams.updatePeriod = jni.controlParams.updatePeriod;
      for (int at = 0; at < 4; at++) jni.JNI_Module_Apply(drivetrain.id, at);
      return 0;
    });
    jni.JNI_Module_GetCurrentState(drivetrain.id, 3);
    Main.report(jni.moduleState.angle, telemetry.driveState.PoseY, jni.controlParams.currentPoseY, simulations);
  }
}
