/* The machine under control. On a real board, these would drive the hardware. */
#ifndef PLANT_H
#define PLANT_H

void plant_start(void);
/* Holds a torque in N m for one period, and then reads the encoder, in rad. */
float plant_drive(float torque);
/* The true angle of the crank, which only a simulation can tell. */
double plant_angle(void);

#endif
