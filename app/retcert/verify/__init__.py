"""An exact checker of certificates, which shares no code with their producer."""
