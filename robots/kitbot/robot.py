"""A KitBot. Autonomous shoots its preloads from where it stands, facing the hub.

Driver (port 0): arcade drive.
Operator (port 1): left bumper collects, right bumper shoots, A ejects.
"""

import rev
import wpilib
import wpilib.drive

# Volts for the feeder and the launcher.
IDLE, COLLECT, EJECT, SPIN_UP, SHOOT = (0, 0), (-12, 10), (12, -10), (-6, 10.6), (9, 10.6)
SPIN_UP_SECONDS = 1.0


def spark(can_id: int, inverted: bool = False, leader: rev.SparkMax | None = None) -> rev.SparkMax:
    motor, config = rev.SparkMax(can_id, rev.SparkMax.MotorType.kBrushed), rev.SparkMaxConfig()
    config.smartCurrentLimit(60).voltageCompensation(12).inverted(inverted)
    config.setIdleMode(rev.SparkMaxConfig.IdleMode.kBrake)
    if leader is not None:
        config.follow(leader)
    motor.configure(config, rev.ResetMode.kResetSafeParameters, rev.PersistMode.kPersistParameters)
    return motor


class KitBot(wpilib.TimedRobot):
    def robotInit(self) -> None:
        self.left, self.right = spark(1, inverted=True), spark(3)
        self.followers = [spark(2, leader=self.left), spark(4, leader=self.right)]
        self.drive = wpilib.drive.DifferentialDrive(self.left, self.right)
        self.intake_launcher, self.feeder = spark(5), spark(6)
        self.driver, self.operator = wpilib.XboxController(0), wpilib.XboxController(1)
        self.shooting_time = wpilib.Timer()

    def run_rollers(self, volts: tuple[float, float]) -> None:
        if volts != SHOOT:
            self.shooting_time.restart()
        elif not self.shooting_time.hasElapsed(SPIN_UP_SECONDS):
            volts = SPIN_UP
        self.feeder.setVoltage(volts[0])
        self.intake_launcher.setVoltage(volts[1])

    def disabledPeriodic(self) -> None:
        self.run_rollers(IDLE)

    def autonomousPeriodic(self) -> None:
        self.drive.arcadeDrive(0, 0)
        self.run_rollers(IDLE if wpilib.DriverStation.getMatchTime() < 13 else SHOOT)

    def teleopPeriodic(self) -> None:
        self.drive.arcadeDrive(-0.7 * self.driver.getLeftY(), -0.8 * self.driver.getRightX())
        if self.operator.getRightBumperButton():
            self.run_rollers(SHOOT)
        elif self.operator.getLeftBumperButton():
            self.run_rollers(COLLECT)
        else:
            self.run_rollers(EJECT if self.operator.getAButton() else IDLE)
