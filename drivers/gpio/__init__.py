"""Card sensors, buttons, the lamp and the buzzer."""
